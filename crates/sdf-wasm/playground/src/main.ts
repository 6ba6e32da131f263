/** Puts the playground together. */

import { type Bounds, init, type Touch, type World } from "sdf-wasm";
import { Dust } from "./dust.js";
import { find, isTyping, onClick, onToggle } from "./panels/dom.js";
import { Inspector } from "./panels/inspector.js";
import { Log } from "./panels/log.js";
import { attempt, tell, tellFailure } from "./panels/notice.js";
import { showsPanel } from "./panels/shows.js";
import { statisticsPanel } from "./panels/statistics.js";
import { toolbar } from "./panels/toolbar.js";
import { transportPanel } from "./panels/transport.js";
import { Player } from "./player.js";
import { hoverLabel, onTap } from "./pointer.js";
import type { Show } from "./show.js";
import { Stage } from "./stage.js";
import { propOf } from "./tools.js";
import { addMeshes, onFiles } from "./uploads.js";
import { View } from "./view.js";
import { Workshop } from "./workshop.js";
import { yardDesigns, yardShow } from "./yard.js";

const EVERYWHERE: Bounds = { min: [-40, -5, -40], max: [40, 40, 40] };

function start(canvas: HTMLCanvasElement, stage: Stage, workshop: Workshop): void {
  const yard = yardShow(workshop);
  let [show, debugging] = [yard, false];
  const [view, dust, log] = [new View(), new Dust(), new Log((prop) => show.cast.nameOf(prop))];
  stage.scene.add(view.root, dust.root);

  const player: Player = new Player(show, {
    jumped() {
      view.forget();
      log.clear();
      dust.age(Number.POSITIVE_INFINITY);
    },
    heard(events, live) {
      log.add(events, player.tickRate);
      for (const event of events) {
        view.hear(event);
        if (live) dust.hear(event);
      }
    },
    changed(world, acted) {
      if (acted) view.invalidate();
      if (debugging) stage.showLines(world.debugLines(EVERYWHERE));
      const changed = view.update(world, show);
      stage.dirty ||= changed;
      return changed;
    },
  });
  player.seek(0);

  const putOn = (next: Show): void => {
    show = next;
    stage.frame(show.bounds);
    player.restart(show);
  };
  const [inspector, backToYard, toolInHand] = [new Inspector(workshop), showsPanel(yard, putOn), toolbar()];
  workshop.onChange = () => {
    inspector.show();
    player.actAtEnd(show.edits());
  };
  workshop.onUnsaved = (name) =>
    tell(`The browser would not store ${name}, so download it before you leave.`, true);
  const touchAt = (pointer: MouseEvent): Touch | null =>
    player.world.query({ reach: { ray: stage.rayAt(pointer) } })[0] ?? null;

  onTap(canvas, (pointer) => {
    const [ray, touch, { use }] = [stage.rayAt(pointer), touchAt(pointer), toolInHand()];
    const missile = workshop.entries.get("pot")?.kind;
    if (!touch || !missile) return;
    const click = { ray, touch, missile, cast: show.cast, seen: view.propAlong(ray) ?? propOf(touch) };
    if (click.seen !== undefined) inspector.show(show.cast.nameOf(click.seen));
    // Edits belong to no time. A hit in the past erases the future, and so brings them along.
    if (use) player.act((world: World) => use(world, click), show.edits());
  });
  onFiles((files, drop) => {
    const dropped = drop && show === yard ? touchAt(drop) : null;
    backToYard();
    player.seek(player.timeline.end);
    const surroundings = {
      world: () => player.world,
      dropped,
      // What is being typed is meant for the prop that is shown.
      onAdded: (name: string) => inspector.show(isTyping() ? undefined : name),
    };
    attempt(`Baking ${files[0].name}…`, addMeshes(files, workshop, surroundings));
  });
  onClick("reset", () => {
    tell("");
    player.restart(show);
  });
  onToggle("lines", (pressed) => {
    debugging = pressed;
    stage.showLines(pressed ? player.world.debugLines(EVERYWHERE) : undefined);
  });

  const label = hoverLabel(canvas, (pointer) => {
    const touch = touchAt(pointer);
    const id = touch ? propOf(touch) : undefined;
    if (id === undefined) return "";
    const prop = player.world.prop(id);
    const hasHealth = show.cast.kindOf(prop)?.profile.use_health && !prop.destroyed && !prop.structure;
    return `${show.cast.nameOf(id)} #${id}${hasHealth ? ` · ${prop.health.toFixed(0)} health` : ""}`;
  });
  const panels = [transportPanel(player), statisticsPanel(player), label];

  let before = performance.now();
  function frame(now: number): void {
    requestAnimationFrame(frame);
    const seconds = Math.min(Math.max(now - before, 0) / 1000, 0.25);
    before = now;
    player.advance(seconds);
    for (const update of panels) update();
    const changes = [view.blend(player.blend), player.playing && dust.age(seconds * player.speed)];
    stage.dirty ||= player.playing && changes.includes(true);
    stage.draw();
  }
  requestAnimationFrame(frame);
}

async function open(): Promise<string[]> {
  const canvas = find("view", HTMLCanvasElement);
  const [stage, workshop] = [new Stage(canvas), new Workshop()];
  const [designs] = await Promise.all([yardDesigns(), init()]);
  const failures = await workshop.open(designs);
  start(canvas, stage, workshop);
  return failures;
}

addEventListener("error", ({ error, message }) => tellFailure(error ?? message));
// A narrow window has no room for the panels beside the yard.
if (innerWidth <= 860) for (const panel of document.querySelectorAll("details")) panel.open = false;
attempt("Baking the yard…", open());
