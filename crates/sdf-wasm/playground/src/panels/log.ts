/** The list of events, the latest first. */

import type { AnyEvent, PropId } from "sdf-wasm";
import { find, inWords, make } from "./dom.js";

const MAX_ROWS = 120;

/** What happened, in words. Events that come by the hundred are left to the statistics. */
function describe(event: AnyEvent): string | undefined {
  switch (event.type) {
    case "hit_accepted":
      return `took a ${inWords(event.power)} hit${event.health > 0 && event.health_lost > 0 ? `, ${event.health.toFixed(0)} health left` : ""}`;
    case "hit_rejected":
      return `ignored a hit: ${inWords(event.reason)}`;
    case "landed":
      return event.height_cm < 1 ? undefined : `fell ${event.height_cm.toFixed(0)} cm`;
    case "bumped":
      return event.is_striker && event.speed >= 2
        ? `struck something at ${event.speed.toFixed(0)} m/s`
        : undefined;
    case "destroyed":
      return event.woken > 0 ? `broke, waking ${event.woken}` : "broke";
    case "chipped":
      return `lost ${event.pieces.length} more pieces`;
    case "stage_changed":
      return `reached stage ${event.name ?? event.stage}`;
    case "loot":
      return `dropped ${event.drops.length} × ${event.actor_class ?? "loot"}`;
    case "bonds_broken":
      return `lost ${event.bonds.length} bonds to ${event.cause === "stress" ? "stress" : `a ${event.cause}`}`;
    case "structure_changed":
      return `shed ${event.loose.length} pieces${event.chunks.length > 0 ? ` and ${event.chunks.length} chunks` : ""}`;
    case "physics_refused":
      return `cannot simulate: ${inWords(event.status)}`;
    case "audio":
      // The clatter of pieces would push the break itself out of the list.
      return event.sound && event.event !== "debris_impact" ? `plays ${event.sound}` : undefined;
    case "vfx":
      return event.effect ? `shows ${event.effect}` : undefined;
    case "reset":
      return "is whole again";
    case "lost":
      return "left the world";
    case "reaction":
      return "flinched";
    case "decal":
      return "was marked";
    default:
      return undefined;
  }
}

export class Log {
  readonly #list = find("log", HTMLOListElement);

  constructor(private readonly nameOf: (prop: PropId) => string) {}

  clear(): void {
    this.#list.replaceChildren();
  }

  add(events: AnyEvent[], tickRate: number): void {
    for (const event of events.filter(describe).slice(-MAX_ROWS)) {
      const time = make("time", (event.tick / tickRate).toFixed(2));
      const row = make(
        "li",
        time,
        make("b", `${this.nameOf(event.prop)} #${event.prop}`),
        ` ${describe(event)}`,
      );
      Object.assign(row, { className: event.type, title: row.lastChild?.textContent });
      this.#list.prepend(row);
    }
    while (this.#list.children.length > MAX_ROWS) this.#list.lastElementChild?.remove();
  }
}
