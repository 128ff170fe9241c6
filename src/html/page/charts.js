// The charts of the results, on Chart.js.

import {colourOf, html, onThemeChange, seriesColour} from './dom.js';
import {percent, readable} from './format.js';

/** @typedef {import('chart.js').ChartConfiguration<'scatter'>} Configuration */
/** @typedef {import('chart.js').Plugin<'scatter'>} Plugin */
/** @typedef {Point & {halfWidth: number, flaw?: string}} Measured */

// With the six colours, the points tell 24 series apart, and the lines 30.
/** @type {import('chart.js').PointStyle[]} */
const POINT_STYLES = ['circle', 'rect', 'triangle', 'rectRot'];
const DASHES = [[], [7, 4], [2, 3], [10, 3, 2, 3], [14, 6]];
const MOST_IN_A_LEGEND = 30;
const MOST_PLACES_NAMED = 16;

/** @type {Map<HTMLCanvasElement, () => void>} */
const painters = new Map();

// A page may have a hundred charts, so each is drawn when it comes near the screen.
const watcher = new IntersectionObserver(entries => {
  for (const {target, isIntersecting} of entries) if (isIntersecting) paint(/** @type {HTMLCanvasElement} */ (target));
}, {rootMargin: '1500px'});

/** @param {HTMLCanvasElement} canvas */
function paint(canvas) {
  watcher.unobserve(canvas);
  const old = Chart.getChart(canvas);
  if (old) old.destroy();
  const painter = painters.get(canvas);
  if (painter && canvas.isConnected) painter();
  else painters.delete(canvas);
}

onThemeChange(() => [...painters.keys()].forEach(paint));

/** @param {string} description @param {() => Configuration} configure */
function chart(description, configure) {
  for (const canvas of painters.keys()) if (Chart.getChart(canvas) && !canvas.isConnected) paint(canvas);
  const canvas = html('canvas', {role: 'img', 'aria-label': description});
  painters.set(canvas, () => {
    Object.assign(Chart.defaults, {
      color: colourOf('muted'), borderColor: colourOf('grid'), animation: false, maintainAspectRatio: false,
      locale: 'en',
    });
    Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
    Chart.defaults.font.size = 11;
    Chart.defaults.plugins.legend.display = false;
    new Chart(canvas, configure());
  });
  watcher.observe(canvas);
  return html('div', {class: 'chart'}, canvas);
}

/** @param {string} text */
const titled = text => ({title: {display: text !== '', text}});

/** @param {number} warmup @returns {Plugin} */
const warmupBand = warmup => ({
  id: 'warmup',
  beforeDatasetsDraw({ctx, chartArea: {left, top, height}, scales}) {
    if (warmup <= 0) return;
    ctx.fillStyle = colourOf('grid');
    ctx.fillRect(left, top, scales.x.getPixelForValue(warmup) - left, height);
    ctx.fillStyle = colourOf('muted');
    ctx.fillText('warm-up', left, top - 4);
  },
});

/** @param {Series} series @param {string} colour @param {Replay} replay @param {import('./clock.js').Clock} clock */
export function levelChart(series, colour, replay, clock) {
  const end = replay.endTime || 1;
  const ticks = new Map(clock.ticks(0, end, 6).filter(({time}) => time <= end).map(({time, text}) => [time, text]));
  const points = (/** @type {number[]} */ values) => [...values, values[values.length - 1]]
    .map((y, i) => ({x: Math.min(i * series.width, replay.endTime), y}));
  const line = {showLine: true, stepped: true, pointRadius: 0};
  return chart('The level over time', () => ({
    type: 'scatter',
    data: {datasets: [
      {...line, label: 'mean', data: points(series.means), borderColor: colourOf(colour), borderWidth: 1.25},
      {...line, label: 'peak', data: points(series.peaks), borderWidth: 0, fill: 'origin',
        backgroundColor: `${colourOf(colour)}40`},
    ]},
    options: {
      layout: {padding: {top: replay.warmup > 0 ? 14 : 0}},
      interaction: {mode: 'index', intersect: false},
      plugins: {tooltip: {callbacks: {
        title: ([item]) => clock.text(item.parsed.x),
        label: item => `${item.dataset.label} ${readable(item.parsed.y)}`,
      }}},
      scales: {
        x: {...titled(clock.title), min: 0, max: end, grid: {display: false},
          ticks: {maxRotation: 0, callback: time => ticks.get(Number(time))},
          afterBuildTicks: axis => { axis.ticks = [...ticks.keys()].map(value => ({value})); }},
        y: {beginAtZero: true, ticks: {maxTicksLimit: 5, precision: 0}},
      },
    },
    plugins: [warmupBand(replay.warmup)],
  }));
}

/**
 * An open bin at either end is drawn as wide as its neighbour. If all values are equal, their bin is widened to show.
 * @param {number[][]} bins Each has its low, its high and its weight.
 * @param {string} title Of the values. @param {string} colour
 */
export function histogram(bins, title, colour) {
  const total = bins.reduce((sum, [, , weight]) => sum + weight, 0);
  const width = bins.map(([low, high]) => high - low).find(Number.isFinite) || 1;
  const drawn = bins.map(([low, high, y]) => low === high ? {low: low - 1, high: high + 1, y} : ({
    low: low > -Infinity ? low : high - width, high: high < Infinity ? high : low + width, y}));
  const range = (/** @type {number[]} */ [low, high]) => low === -Infinity ? `up to ${readable(high)}`
    : high === Infinity ? `above ${readable(low)}` : `${readable(low)} to ${readable(high)}`;
  const configuration = () => /** @type {import('chart.js').ChartConfiguration<'bar', Point[]>} */ ({
    type: 'bar',
    data: {datasets: [{data: drawn.map(({low, high, y}) => ({x: (low + high) / 2, y})), barPercentage: 0.92,
      categoryPercentage: 1, maxBarThickness: 200,
      backgroundColor: bins.map(([low, high]) => colourOf(high - low < Infinity ? colour : 'off'))}]},
    options: {
      interaction: {mode: 'index', intersect: false},
      plugins: {tooltip: {callbacks: {
        title: ([{dataIndex}]) => range(bins[dataIndex]),
        label: ({parsed}) => `${readable(parsed.y)}, or ${percent(parsed.y / total)}`,
      }}},
      scales: {
        x: {...titled(title), type: 'linear', offset: false, min: drawn[0].low, max: drawn[drawn.length - 1].high,
          grid: {display: false, offset: false}, ticks: {maxTicksLimit: 7, maxRotation: 0, includeBounds: false}},
        y: {ticks: {maxTicksLimit: 5, precision: 0}},
      },
    },
  });
  return chart(`A histogram of ${title}`, /** @type {() => Configuration} */ (/** @type {unknown} */ (configuration)));
}

/** @param {number[]} targets @returns {Plugin} */
const targetLines = targets => ({
  id: 'targets',
  beforeDatasetsDraw({ctx, chartArea: {left, right}, scales}) {
    ctx.fillStyle = colourOf('met');
    for (const y of targets.map(target => scales.y.getPixelForValue(target))) {
      for (let x = left; x < right; x += 8) ctx.fillRect(x, y - 0.75, 4, 1.5);
      ctx.fillText('target', right - ctx.measureText('target').width, y - 4);
    }
  },
});

/** @type {Plugin} */
const whiskers = {
  id: 'whiskers',
  beforeDatasetsDraw(plot) {
    const {ctx, data, scales} = plot;
    const within = (/** @type {number} */ y) => Math.min(Math.max(y, scales.y.min), scales.y.max);
    ctx.lineWidth = 1.5;
    for (const dataset of data.datasets.filter((_, i) => plot.isDatasetVisible(i))) {
      const cap = Math.min(5, scales.x.width / dataset.data.length / data.datasets.length / 4);
      ctx.strokeStyle = String(dataset.borderColor);
      ctx.beginPath();
      for (const point of /** @type {Measured[]} */ (dataset.data)) {
        const x = scales.x.getPixelForValue(point.x);
        const ends = [-1, 1].map(side => scales.y.getPixelForValue(within(point.y + side * point.halfWidth)));
        ctx.moveTo(x, ends[0]);
        ctx.lineTo(x, ends[1]);
        for (const y of ends) ctx.rect(x - cap, y, 2 * cap, 0);
      }
      ctx.stroke();
    }
  },
};

/** @typedef {{label: string, points: Measured[]}} Curve */

/**
 * A point whose runs went wrong is a red cross.
 * @param {Curve} curve @param {number} index @param {boolean} isJoined @param {number} shift
 */
function datasetOf({label, points}, index, isJoined, shift) {
  const data = points.filter(({y}) => Number.isFinite(y)).map(point => ({...point, x: point.x + shift}));
  const colour = colourOf(seriesColour(index));
  const style = POINT_STYLES[(index % 6 + Math.floor(index / 6)) % POINT_STYLES.length];
  const radius = data.length > 60 ? 1.5 : style === 'circle' ? 3 : 4;
  /** @template T @param {T} flawed @param {T} sound */
  const each = (flawed, sound) => data.some(({flaw}) => flaw) ? data.map(({flaw}) => flaw ? flawed : sound) : sound;
  return {
    label, data, showLine: isJoined, clip: 10, borderWidth: 2, borderColor: colour, backgroundColor: colour,
    borderDash: DASHES[Math.floor(index / 6) % DASHES.length], pointBorderWidth: each(3, 1),
    pointStyle: each(/** @type {typeof style} */ ('crossRot'), style), pointRadius: each(2 * radius + 1, radius),
    pointBorderColor: each(colourOf('broken'), colour),
  };
}

/**
 * Means with their intervals: curves over a number, or with `names` one place for each name.
 * @param {Curve[]} curves
 * @param {{x?: string, names?: string[], isJoined?: boolean, withZero?: boolean, targets?: number[],
 *          isDifference?: boolean, format?: (value: number) => string}} axes
 */
export function intervalChart(curves, axes) {
  const {x = '', names, isJoined = !names, withZero = false, targets = [], format = readable} = axes;
  const all = curves.flatMap(curve => curve.points);
  const ends = all.flatMap(({y, halfWidth}) => [y - (halfWidth || 0), y + (halfWidth || 0)]).filter(Number.isFinite);
  ends.push(...targets, ...withZero || ends.length === 0 ? [0] : []);
  const [least, most] = [Math.min(...ends), Math.max(...ends)];
  // An interval may reach beyond what a share can be.
  const isShare = format === percent && all.every(({y}) => !(y < 0 || y > 1)) && !axes.isDifference;
  const places = [...new Set(all.map(point => point.x))].sort((a, b) => a - b);
  const margin = names ? 0.5 : (places[places.length - 1] - places[0]) / 20 || 1;
  const nameOf = (/** @type {number} */ place) => names ? names[Math.round(place)] : readable(place);
  // Series stand side by side at a name, so that their intervals do not hide each other.
  const shiftOf = (/** @type {number} */ i) => names ? 0.5 * (i - (curves.length - 1) / 2) / curves.length : 0;
  return chart('Means with confidence intervals', () => ({
    type: 'scatter',
    data: {datasets: curves.map((curve, i) => datasetOf(curve, i, isJoined, shiftOf(i)))},
    options: {
      interaction: {mode: 'nearest', intersect: false},
      layout: {padding: {top: targets.length > 0 ? 12 : 0}},
      plugins: {
        legend: {display: curves.length > 1 && curves.length <= MOST_IN_A_LEGEND,
          labels: {usePointStyle: true, boxWidth: 7, boxHeight: 7}},
        tooltip: {callbacks: {
          title: ([item]) => `${x} ${nameOf(item.parsed.x)} ${item.dataset.label}`.trim(),
          label: ({raw}) => {
            const {y, halfWidth, flaw} = /** @type {Measured} */ (raw);
            return `${format(y)}${halfWidth > 0 ? ` ± ${format(halfWidth)}` : ''}${flaw ? ` (${flaw})` : ''}`;
          },
        }},
      },
      scales: {
        x: {...titled(x), min: places[0] - margin, max: places[places.length - 1] + margin,
          grid: {display: false}, ticks: {callback: place => nameOf(Number(place)).slice(0, 28)},
          afterBuildTicks: axis => {
            const isInside = (/** @type {{value: number}} */ {value}) => value > axis.min && value < axis.max;
            axis.ticks = names || places.length <= MOST_PLACES_NAMED ? places.map(value => ({value}))
              : axis.ticks.filter(isInside);
          }},
        y: {suggestedMin: least, suggestedMax: most,
          ...isShare && least < 0 && {min: 0}, ...isShare && most > 1 && {max: 1},
          ticks: {maxTicksLimit: 6, ...format !== readable && {callback: value => format(Number(value))}},
          grid: {color: ({tick}) => colourOf(withZero && tick && tick.value === 0 ? 'muted' : 'grid')}},
      },
    },
    plugins: [whiskers, targetLines(targets)],
  }));
}
