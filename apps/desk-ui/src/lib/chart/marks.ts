import type uPlot from 'uplot';

export interface Mark {
  readonly at: string;
  readonly value: number;
  readonly shape: 'ring' | 'up' | 'down';
}

const colourByShape = { ring: '--warn', up: '--good', down: '--bad' };

/** Marks fall between the line's points, so they are drawn over it and are no series of their own. */
export function drawMarks(plot: uPlot, marks: readonly Mark[], colour: (name: string) => string): void {
  const { ctx, bbox } = plot;
  const unit = devicePixelRatio;
  ctx.save();
  ctx.setLineDash([]);
  ctx.lineWidth = 1.5 * unit;
  for (const { at, value, shape } of marks) {
    // The line ends at the start of its last candle, and a mark may be later within it.
    const x = Math.min(plot.valToPos(Date.parse(at) / 1_000, 'x', true), bbox.left + bbox.width);
    const y = plot.valToPos(value, 'y', true);
    ctx.beginPath();
    if (shape === 'ring') {
      ctx.strokeStyle = colour(colourByShape.ring);
      ctx.arc(x, y, 3 * unit, 0, 2 * Math.PI);
      ctx.stroke();
    } else {
      const tip = (shape === 'up' ? -6 : 6) * unit;
      ctx.fillStyle = colour(colourByShape[shape]);
      ctx.moveTo(x, y + tip);
      ctx.lineTo(x - 6 * unit, y - tip * 0.7);
      ctx.lineTo(x + 6 * unit, y - tip * 0.7);
      ctx.fill();
    }
  }
  ctx.restore();
}
