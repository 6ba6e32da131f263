/** The list of what can be put on: the yard, and each sample. */

import { SAMPLES } from "../fixtures.js";
import { aboutSample, loadSample } from "../sample.js";
import type { Show } from "../show.js";
import { find, inWords } from "./dom.js";
import { attempt } from "./notice.js";

/** Fills the list, and returns what goes back to the yard. */
export function showsPanel(yard: Show, putOn: (show: Show) => void): () => void {
  const list = find("show", HTMLSelectElement);
  const loaded = new Map<string, Promise<Show>>([["", Promise.resolve(yard)]]);
  const choose = (name: string, show: Show): void => {
    list.value = name;
    find("about", HTMLElement).textContent = aboutSample(name);
    // A sample is as its file says. Only the yard can be edited.
    for (const panel of ["inspector", "profile"]) find(panel, HTMLElement).hidden = show !== yard;
    putOn(show);
  };
  list.append(
    new Option("The yard", ""),
    ...[...SAMPLES.keys()].map((name) => new Option(`Sample: ${inWords(name)}`, name)),
  );
  list.addEventListener("change", () => {
    const name = list.value;
    const loading = loaded.get(name) ?? loadSample(name);
    const shown = loading.then((show) => {
      loaded.set(name, loading);
      if (list.value === name) choose(name, show);
      return [];
    });
    attempt(`Baking ${inWords(name) || "the yard"}…`, shown);
  });
  return () => list.value && choose("", yard);
}
