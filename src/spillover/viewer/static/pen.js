/** Drawing on a canvas in a board's own units and the theme's colours. */

import { palette } from "viewer/theme.js";

const FONTS = {
  sans: 'system-ui, -apple-system, "Segoe UI", Roboto, sans-serif',
  serif: '"Iowan Old Style", "Palatino Linotype", Palatino, Georgia, "Noto Serif", serif',
};
const graphemes = new Intl.Segmenter();

/**
 * @typedef {object} Style  A colour is the name of one of the theme's, any CSS colour, or a [light, dark] pair.
 * @property {string | string[]} [fill]
 * @property {string | string[]} [stroke]
 * @property {number} [width]
 * @property {number} [alpha]
 * @property {number[]} [dash]
 * @property {CanvasLineCap} [cap]
 */

export class Pen {
  #palette = palette();
  #kept = new Map();

  /** A pen serves one size and one theme. `scale` is device pixels to a unit. */
  constructor(canvas, scale, compact = false) {
    this.context = canvas.getContext("2d");
    this.scale = scale;
    this.compact = compact;
    this.context.setTransform(scale, 0, 0, scale, 0, 0);
    this.context.lineJoin = "round";
  }

  colour(colour) {
    return Array.isArray(colour) ? this.colour(colour[+this.#palette.dark]) : (this.#palette[colour] ?? colour);
  }

  /** The colour for letters on a shape of this one. */
  lettersOn(colour) {
    return this.#palette[`on-${colour}`] ?? "panel";
  }

  /** @param {Style} style  @param {(context: CanvasRenderingContext2D) => void} trace */
  shape({ fill, stroke, width = 1, alpha = 1, dash = [], cap = "round" }, trace) {
    const { context } = this;
    const outerAlpha = context.globalAlpha;
    context.globalAlpha *= alpha;
    context.beginPath();
    trace(context);
    if (fill) {
      context.fillStyle = this.colour(fill);
      context.fill();
    }
    if (stroke) {
      Object.assign(context, { strokeStyle: this.colour(stroke), lineWidth: width, lineCap: cap });
      context.setLineDash(dash);
      context.stroke();
    }
    context.globalAlpha = outerAlpha;
  }

  circle(x, y, radius, style) {
    this.shape(style, (path) => path.arc(x, y, Math.max(0, radius), 0, 2 * Math.PI));
  }

  /** Many circles of one style, in one stroke of the pen. */
  dots(points, radius, style) {
    this.shape(style, (path) => {
      for (const [x, y] of points) {
        path.moveTo(x + radius, y);
        path.arc(x, y, radius, 0, 2 * Math.PI);
      }
    });
  }

  box(x, y, width, height, radius, style) {
    this.shape(style, (path) => path.roundRect(x, y, width, height, radius));
  }

  line(points, style) {
    this.shape(style, (path) => points.forEach(([x, y]) => path.lineTo(x, y)));
  }

  /** Paint with the origin moved to (x, y), and then turned, scaled and faded. */
  at(x, y, { angle = 0, scale = 1, alpha = 1 }, paint) {
    const { context } = this;
    context.save();
    context.translate(x, y);
    context.rotate(angle);
    context.scale(scale, scale);
    context.globalAlpha *= alpha;
    paint();
    context.restore();
  }

  /** One line, centred on y. Returns its width. */
  text(text, x, y, { fill = "ink", align = "left", ...font } = {}) {
    const width = this.measure(text, font);
    const fillStyle = this.#palette[`${fill}-text`] ?? this.colour(fill);
    Object.assign(this.context, { fillStyle, textAlign: align, textBaseline: "middle" });
    this.context.fillText(text, x, y);
    return width;
  }

  measure(text, { size = 14, weight = 400, family = "sans", italic = false } = {}) {
    this.context.font = `${italic ? "italic " : ""}${weight} ${size}px ${FONTS[family]}`;
    return this.context.measureText(text).width;
  }

  /** Break text in any script into at most `most` lines of that width. */
  wrap(text, width, most, font) {
    return this.#keep(JSON.stringify([text, width, most, font]), () => {
      const lines = [""];
      for (const { segment } of graphemes.segment(text)) {
        const line = lines.pop();
        if (this.measure(`${line}${segment}…`, font) <= width) lines.push(line + segment);
        else if (lines.length + 1 === most) return [...lines, `${line}…`];
        else {
          const cut = line.lastIndexOf(" ") + 1 || line.length;
          lines.push(line.slice(0, cut), (line.slice(cut) + segment).trimStart());
        }
      }
      return lines;
    });
  }

  /** Draw what `paint(pen)` paints within the box. It is painted once for each key, and copied from then on. */
  stamp(key, [x, y, width, height], paint) {
    const image = this.#keep(key, () => {
      const canvas = document.createElement("canvas");
      [canvas.width, canvas.height] = [width, height].map((length) => Math.ceil(length * this.scale));
      const pen = new Pen(canvas, this.scale, this.compact);
      pen.context.translate(-x, -y);
      paint(pen);
      return canvas;
    });
    this.context.drawImage(image, x, y, image.width / this.scale, image.height / this.scale);
  }

  #keep(key, make) {
    if (!this.#kept.has(key)) this.#kept.set(key, make());
    return this.#kept.get(key);
  }
}
