/** Puts the playground together. */

import { type Bounds, init, type Touch } from "sdf-wasm";
import { Cast } from "./cast.js";
import { Dust } from "./dust.js";
import { bakeKind, type Kind, recipeOf } from "./kinds.js";
import { find, onClick, onToggle } from "./panels/dom.js";
import { Inspector } from "./panels/inspector.js";
import { Log } from "./panels/log.js";
import { attempt, tell, tellFailure } from "./panels/notice.js";
import { statisticsPanel } from "./panels/statistics.js";
import { toolbar } from "./panels/toolbar.js";
import { transportPanel } from "./panels/transport.js";
import { Player } from "./player.js";
import { hoverLabel, onTap } from "./pointer.js";
import { Stage } from "./stage.js";
import { propOf } from "./tools.js";
import { onFiles, placeFor } from "./uploads.js";
import { View } from "./view.js";
import { type Place, recipes } from "./yard.js";

const EVERYWHERE: Bounds = { min: [-40, -5, -40], max: [40, 40, 40] };

function start(canvas: HTMLCanvasElement, stage: Stage, cast: Cast): void {
  const [view, dust, log] = [new View(cast), new Dust(), new Log((prop) => cast.nameOf(prop))];
  stage.scene.add(view.root, dust.root);
  let debugging = false;

  const player: Player = new Player(cast.freshWorld(), {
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
      const changed = view.update(world);
      stage.dirty ||= changed;
      return changed;
    },
  });
  player.seek(0);

  const adopt = (kind: Kind, place?: Place): void => cast.adopt(kind, (action) => player.act(action), place);
  const inspector = new Inspector(cast, adopt);
  const toolInHand = toolbar();
  const touchAt = (pointer: MouseEvent): Touch | null =>
    player.world.query({ reach: { ray: stage.rayAt(pointer) } })[0] ?? null;

  onTap(canvas, (pointer) => {
    const [ray, touch, { use }] = [stage.rayAt(pointer), touchAt(pointer), toolInHand()];
    if (!touch) return;
    const prop = propOf(touch);
    tell("");
    if (prop !== undefined) inspector.show(cast.nameOf(prop));
    if (use) player.act((world) => use(world, ray, touch));
  });
  onFiles((files, drop) => {
    const dropped = drop && touchAt(drop);
    attempt(`Baking ${files[0].name}…`, async () => {
      const recipe = await recipeOf(files);
      const kind = await bakeKind({ ...recipe, name: cast.freeName(recipe.name) });
      adopt(kind, placeFor(kind, player.world, dropped));
      inspector.show(kind.name);
      return kind.warnings;
    });
  });
  onClick("reset", () => player.restart(cast.freshWorld()));
  onToggle("lines", (pressed) => {
    debugging = pressed;
    stage.showLines(pressed ? player.world.debugLines(EVERYWHERE) : undefined);
  });

  const label = hoverLabel(canvas, (pointer) => {
    const touch = touchAt(pointer);
    const id = touch ? propOf(touch) : undefined;
    if (id === undefined) return "";
    const { asset, health, destroyed, structure } = player.world.prop(id);
    const hasHealth = cast.kindOf(asset)?.profile.use_health && !destroyed && !structure;
    return `${cast.nameOf(id)} #${id}${hasHealth ? ` · ${health.toFixed(0)} health` : ""}`;
  });
  const panels = [transportPanel(player), statisticsPanel(player), label];

  let before = performance.now();
  function frame(now: number): void {
    const seconds = Math.min(Math.max(now - before, 0) / 1000, 0.25);
    before = now;
    player.advance(seconds);
    for (const update of panels) update();
    const changes = [view.blend(player.blend), player.playing && dust.age(seconds * player.speed)];
    stage.dirty ||= player.playing && changes.includes(true);
    stage.draw();
    requestAnimationFrame(frame);
  }
  requestAnimationFrame(frame);
}

addEventListener("error", ({ error, message }) => tellFailure(error ?? message));
// A narrow window has no room for the panels beside the yard.
if (innerWidth <= 860) for (const panel of document.querySelectorAll("details")) panel.open = false;

attempt("Baking the yard…", async () => {
  const canvas = find("view", HTMLCanvasElement);
  const stage = new Stage(canvas);
  const [wanted] = await Promise.all([recipes(), init()]);
  start(canvas, stage, new Cast(await Promise.all(wanted.map(bakeKind))));
  return [];
});
