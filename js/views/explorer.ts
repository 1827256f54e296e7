/** The explorer is made of ipywidgets; this module brings their style, and keeps their keys. */
import "../lib/base.css";
import "./explorer/explorer.css";
import { keepKey } from "../lib/pointer";

export default {
  render({ el }: { el: HTMLElement }) {
    el.hidden = true;
    // The explorer isn't around `el` yet, and the notebook listens one level above the body.
    const onKey = (event: KeyboardEvent) =>
      el.closest(".ts-explorer")?.contains(event.target as Node) && keepKey(event);
    document.body.addEventListener("keydown", onKey);
    return () => document.body.removeEventListener("keydown", onKey);
  },
};
