/** The explorer is made of ipywidgets; this module only brings its style. */
import "../lib/base.css";
import "./explorer/explorer.css";

export default {
  render({ el }: { el: HTMLElement }) {
    el.hidden = true;
  },
};
