var p={render({el:t}){t.hidden=!0}};export{p as default};
