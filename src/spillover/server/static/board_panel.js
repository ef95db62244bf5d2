/** The board with its figures and legend or, for a game that has none, the view in words. */

import { fill, h } from "viewer/dom.js";
import { clamp } from "viewer/numbers.js";
import { legend, scoreboard } from "viewer/parts/frame.js";
import { Stage } from "viewer/parts/stage.js";
import { reducedMotion } from "viewer/theme.js";

const GLIDE_MS = 900;

/** @param {(hit: import("viewer/types.js").Hit) => boolean} onPick  True if the hit changed the draft. */
export function boardPanel(board, controls, onPick) {
  const element = h("section.board-panel");
  const describe = (headline, description) =>
    fill(element, h(".in-words", {}, h("h2", {}, headline), description && h("pre", {}, description)));
  if (!board) return { element, describe };

  function draw(pen, scene, ...motion) {
    board.draw(pen, scene, ...motion);
    controls.mark?.(pen, scene);
  }
  const stage = new Stage({ ...board, draw }, (hit) => hit && onPick(hit));
  const [figures, symbols] = [scoreboard(board), legend(board)];
  fill(element, figures.element, h(".arena", {}, stage.element), symbols.element);

  function show(scene, previous, progress) {
    figures.show(scene);
    symbols.show(scene);
    stage.show(scene, previous, progress);
  }

  let glide = {};
  function animate() {
    const progress = reducedMotion.matches ? 1 : clamp((performance.now() - glide.since) / GLIDE_MS);
    show(glide.scene, glide.previous, progress);
    cancelAnimationFrame(glide.frame);
    if (progress < 1) glide.frame = requestAnimationFrame(animate);
  }

  function amend(scene) {
    glide.scene = scene;
    animate();
  }

  /** Move on to the scene of a new turn, or amend that of the same one. */
  function glideTo(scene, turn) {
    if (turn !== glide.turn) glide = { ...glide, turn, previous: glide.scene ?? scene, since: performance.now() };
    amend(scene);
  }

  return { element, describe, show, glideTo, amend };
}
