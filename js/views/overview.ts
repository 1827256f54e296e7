/** The browser's side of widgets/study_overview.py. */
import type { Map as LeafletMap } from "leaflet";
import { html, swatch, Tooltip } from "../lib/dom";
import { formatElapsed } from "../lib/format";
import { legend } from "../lib/legend";
import { save } from "../lib/model";
import { locate, onGestures, onKeys, type Point } from "../lib/pointer";
import { defineView, toggle, type ViewContext } from "../lib/view";
import { PICK_REACH, UNSEGMENTED, withLeaflet } from "./map/stage";
import { pick, World } from "./map/world";
import { StudyMap } from "./overview/map";
import { Rows } from "./overview/rows";
import { Bouts, describeSite, type Picture, readSites, type State, Tracks } from "./overview/study";
import "./overview/overview.css";

type Moment = { individual: number; time: number };

function followPointer(
  { model, el }: ViewContext<State>,
  picture: Picture,
  map: StudyMap,
  rows: Rows,
) {
  const container = map.map.getContainer();
  const root = el.parentElement ?? el;
  const tooltip = new Tooltip(root);
  const light = (moment: Moment | null) => {
    const { tracks } = picture;
    if (!moment && !picture.hover) return;
    picture.hover = moment &&
      tracks && { ...moment, fix: tracks.fixAt(moment.individual, moment.time) };
    map.lights.redraw();
    rows.surface.redraw();
  };
  const describe = ({ individual, time }: Moment, { names, joined }: Tracks) => [
    names[individual],
    formatElapsed(joined, time),
    picture.bouts?.describe(individual, time) ?? "",
  ];
  const tell = (event: MouseEvent, [title, ...lines]: string[]) => {
    const { x, y } = locate(root, event);
    if (title === undefined) tooltip.hide();
    else tooltip.show(x, y, [html("b", {}, title), ...lines.filter(Boolean)]);
  };
  const momentOnMap = ({ x, y }: Point): Moment | null => {
    const { tracks } = picture;
    const fix = map.world && pick(map.world, map.view, x, y, PICK_REACH / 2);
    if (fix === null || !tracks) return null;
    return { individual: tracks.individualAt(fix), time: tracks.joined.time[fix] };
  };
  const goTo = (individual?: number) => {
    const name = picture.tracks?.names[individual ?? -1];
    if (name !== undefined) save(model, { individual: name });
  };

  container.addEventListener("pointermove", (event) => {
    const { tracks } = picture;
    if (!tracks || event.buttons) return tooltip.hide();
    const at = locate(container, event);
    const site = map.siteAt(at);
    const moment = site ? null : momentOnMap(at);
    light(moment);
    tell(event, site ? describeSite(site, tracks) : moment ? describe(moment, tracks) : []);
  });
  rows.sheet.addEventListener("pointermove", (event) => {
    const moment = rows.at(locate(rows.sheet, event));
    light(moment);
    tell(event, moment && picture.tracks ? describe(moment, picture.tracks) : []);
  });
  for (const part of [container, rows.sheet]) {
    part.addEventListener("pointerleave", () => {
      light(null);
      tooltip.hide();
    });
  }
  map.map.on("click", ({ originalEvent }) => {
    const at = locate(container, originalEvent);
    const site = map.siteAt(at);
    if (!site) goTo(momentOnMap(at)?.individual);
    // Picking a place changes the rules, and so the sites that the tooltip tells of.
    if (model.get("picking")) tooltip.hide();
    save(model, { site: site?.number ?? null });
  });
  onGestures(rows.sheet, { click: (at) => goTo(rows.at(at)?.individual) });
  onKeys(rows.sheet, {
    ArrowUp: () => goTo(rows.neighbour(-1)),
    ArrowDown: () => goTo(rows.neighbour(1)),
    Escape: () => save(model, { site: null }),
  });
}

function attach(context: ViewContext<State>, leaflet: LeafletMap): void {
  const { model, el, signal, watch } = context;
  const picture: Picture = {
    tracks: null,
    bouts: null,
    sites: [],
    siteColour: UNSEGMENTED,
    site: null,
    shown: null,
    hover: null,
    isStale: false,
  };
  const map = new StudyMap(leaflet, context, picture);
  const rows = new Rows(picture, signal);
  const key = html("span", { class: "ts-legend" });
  const align = toggle(context, "align_starts", "Align starts", "Count time from each first fix");
  const fit = map.fitButton("Fit all the tracks", () => null);
  const bar = html("div", { class: "ts-row ts-bar ts-map-bar" }, key, align, map.tilesButton, fit);
  el.append(bar, rows.element);

  // The kernel sends new tracks and the end of their old colours in one message.
  const read: Partial<Pick<State, "_tracks" | "_bouts" | "_sites">> = {};
  const isNew = <Name extends keyof typeof read>(name: Name) => {
    const changed = read[name] !== model.get(name);
    read[name] = model.get(name);
    return changed;
  };
  const update = () => {
    const [tracks, bouts, sites] = [model.get("_tracks"), model.get("_bouts"), model.get("_sites")];
    const [hasNewTracks, before] = [isNew("_tracks"), { ...picture }];
    if (hasNewTracks) [picture.tracks, picture.hover] = [tracks && new Tracks(tracks), null];
    if (isNew("_bouts")) picture.bouts = bouts && new Bouts(bouts);
    if (isNew("_sites")) picture.sites = readSites(sites);
    const shown = picture.tracks?.names.indexOf(model.get("individual") ?? "") ?? -1;
    const site = picture.sites[(model.get("site") ?? 0) - 1];
    picture.shown = shown < 0 ? null : shown;
    picture.site = site?.visits.length ? site : null;
    picture.siteColour = bouts?.palette[bouts.legend.indexOf(sites?.state ?? "")] ?? UNSEGMENTED;
    picture.isStale = model.get("problem") !== "";

    if (hasNewTracks) map.load(picture.tracks && new World(picture.tracks.joined));
    if (picture.site && picture.site !== before.site && !model.get("picking")) {
      map.showSite(picture.site);
    }
    rows.arrange(model.get("align_starts"));
    if (picture.site && picture.site !== before.site) rows.scroller.scrollTop = 0;
    else if (picture.shown !== before.shown) rows.revealShown();
    map.track.redraw();
    map.lights.redraw();
    const dot = swatch(picture.siteColour);
    dot.classList.add("ts-dot");
    key.replaceChildren(
      ...(bouts ? legend(bouts) : []),
      sites ? html("span", {}, dot, "site") : "",
    );
    const about =
      picture.site &&
      picture.tracks &&
      describeSite(picture.site, picture.tracks).slice(0, 2).join(", ");
    map.note.textContent = model.get("problem") || about || model.get("_note");
    map.note.classList.toggle("ts-problem", picture.isStale);
  };
  watch(
    ["_tracks", "_bouts", "_sites", "_note", "individual", "site", "align_starts", "problem"],
    update,
  );
  followPointer(context, picture, map, rows);
}

export default defineView<State>((context) => withLeaflet(context, (map) => attach(context, map)));
