/**
 * The track's line in one viewport, prepared so that recolouring it doesn't depend on its length.
 * A line of few visible vertices is stroked. A dense one is rasterised once, each pixel keeping
 * the last step that crossed it.
 */
import type { FixRange } from "../../lib/data";
import type { Viewport, World } from "./world";

const MOST_STROKES = 6000;
const THINNING = 1.2;
const EDGE = 6;

/** The palette index of the step that leaves each fix, and the palette. Other indices hide. */
export interface Paint {
  steps: Uint8Array | null;
  palette: string[];
  width: number;
}

export interface TrackPath {
  draw(context: CanvasRenderingContext2D, paint: Paint): void;
  /** Where strokes are this few, fixes are far enough apart to be marked. */
  readonly strokes: number;
}

type Visitor = (step: number, x0: number, y0: number, x1: number, y1: number) => boolean;

/** Visits each visible stroke, cut to the viewport, until `visit` returns false. */
function eachStroke(world: World, view: Viewport, [first, last]: FixRange, visit: Visitor) {
  const [right, bottom] = [view.width + EDGE, view.height + EDGE];
  let [x0, y0] = [view.x(world.x[first]), view.y(world.y[first])];
  for (let step = first; step < last; step++) {
    const x1 = view.x(world.x[step + 1]);
    const y1 = view.y(world.y[step + 1]);
    const dx = x1 - x0;
    const dy = y1 - y0;
    if (!world.startsGap[step]) {
      const mayWait = step + 1 < last && !world.startsGap[step + 1];
      if (mayWait && dx * dx + dy * dy < THINNING ** 2) continue;
      // Liang and Barsky's clipping; a division by zero gives the right infinities.
      const atLeft = (-EDGE - x0) / dx;
      const atRight = (right - x0) / dx;
      const atTop = (-EDGE - y0) / dy;
      const atBottom = (bottom - y0) / dy;
      const from = Math.max(0, Math.min(atLeft, atRight), Math.min(atTop, atBottom));
      const to = Math.min(1, Math.max(atLeft, atRight), Math.max(atTop, atBottom));
      if (from <= to && !visit(step, x0 + from * dx, y0 + from * dy, x0 + to * dx, y0 + to * dy)) {
        return false;
      }
    }
    x0 = x1;
    y0 = y1;
  }
  return true;
}

class StrokedPath implements TrackPath {
  /** Five numbers a stroke, as a `Visitor` gets them. */
  constructor(private readonly numbers: number[]) {}

  get strokes(): number {
    return this.numbers.length / 5;
  }

  draw(context: CanvasRenderingContext2D, { steps, palette, width }: Paint): void {
    const { numbers } = this;
    context.lineWidth = this.strokes > 1500 ? width * 0.7 : width;
    context.lineCap = "round";
    const colourAt = (at: number) => (steps ? steps[numbers[at]] : 0);
    for (let at = 0; at < numbers.length; ) {
      const colour = colourAt(at);
      context.beginPath();
      for (const start = at; at < numbers.length && colourAt(at) === colour; at += 5) {
        const joined = numbers[at + 1] === numbers[at - 2] && numbers[at + 2] === numbers[at - 1];
        if (at === start || !joined) context.moveTo(numbers[at + 1], numbers[at + 2]);
        context.lineTo(numbers[at + 3], numbers[at + 4]);
      }
      if (colour >= palette.length) continue;
      context.strokeStyle = palette[colour];
      context.stroke();
    }
  }
}

class RasterPath implements TrackPath {
  readonly strokes = Infinity;
  private readonly owners: Int32Array;
  private readonly scratch: OffscreenCanvasRenderingContext2D;
  private readonly image: ImageData;

  constructor(world: World, view: Viewport, range: FixRange) {
    const [width, height] = [view.width + 2 * EDGE + 2, view.height + 2 * EDGE + 2];
    const owners = new Int32Array(width * height).fill(-1);
    eachStroke(world, view, range, (step, x0, y0, x1, y1) => {
      const count = Math.ceil(Math.max(Math.abs(x1 - x0), Math.abs(y1 - y0), 1));
      const dx = (x1 - x0) / count;
      const dy = (y1 - y0) / count;
      for (let along = 0; along <= count; along++) {
        owners[((y0 + EDGE + along * dy) | 0) * width + ((x0 + EDGE + along * dx) | 0)] = step;
      }
      return true;
    });
    this.owners = owners;
    this.scratch = new OffscreenCanvas(width, height).getContext("2d") as typeof this.scratch;
    this.image = new ImageData(width, height);
  }

  draw(context: CanvasRenderingContext2D, { steps, palette, width }: Paint): void {
    const { owners, image, scratch } = this;
    const colours = this.pixelValues(palette);
    const pixels = new Uint32Array(image.data.buffer);
    for (let pixel = 0; pixel < owners.length; pixel++) {
      if (owners[pixel] >= 0) pixels[pixel] = colours[steps ? steps[owners[pixel]] : 0];
    }
    scratch.putImageData(image, 0, 0);
    // Copies a little apart thicken and soften the one-pixel line.
    const spread = width / 6;
    for (const shift of [-spread, spread, 0]) {
      context.drawImage(scratch.canvas, shift - EDGE, shift - EDGE);
    }
  }

  /** CSS colours as the numbers in an image, by painting them. */
  private pixelValues(palette: string[]): Uint32Array {
    const { scratch } = this;
    scratch.clearRect(0, 0, 256, 1);
    palette.forEach((colour, index) => {
      scratch.fillStyle = colour;
      scratch.fillRect(index, 0, 1, 1);
    });
    return new Uint32Array(scratch.getImageData(0, 0, 256, 1).data.buffer);
  }
}

export function preparePath(world: World, view: Viewport, range: FixRange): TrackPath {
  const numbers: number[] = [];
  const sparse = eachStroke(world, view, range, (...stroke) => {
    return numbers.push(...stroke) <= 5 * MOST_STROKES;
  });
  return sparse ? new StrokedPath(numbers) : new RasterPath(world, view, range);
}

/** Spreads each segment's colour over its steps. Steps outside all segments get `rest`. */
export function stepColours(
  size: number,
  breakpoints: ArrayLike<number>,
  colourOf: (segment: number) => number,
  rest = 0,
): Uint8Array {
  const steps = new Uint8Array(size).fill(rest);
  for (let segment = 0; segment + 1 < breakpoints.length; segment++) {
    steps.fill(colourOf(segment), breakpoints[segment], breakpoints[segment + 1]);
  }
  return steps;
}
