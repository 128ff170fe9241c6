// The charts of the results, on Chart.js.

import {colourOf, html, onThemeChange, seriesColour} from './dom.js';
import {counted, readable} from './format.js';

/** @typedef {import('chart.js').ChartConfiguration<'scatter'>} Configuration */
/** @typedef {import('chart.js').Plugin<'scatter'>} Plugin */
/** @typedef {Point & {halfWidth: number}} Measured */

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

const paintAll = () => [...painters.keys()].forEach(paint);
onThemeChange(paintAll);
addEventListener('beforeprint', paintAll);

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
const titled = text => ({title: {display: true, text}});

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

/** @param {Series} series @param {string} colour @param {Replay} replay @param {string} unit */
export function levelChart(series, colour, replay, unit) {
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
        title: ([item]) => `${readable(item.parsed.x)} ${unit}`,
        label: item => `${item.dataset.label} ${readable(item.parsed.y)}`,
      }}},
      scales: {
        x: {...titled(`time (${unit})`), min: 0, max: replay.endTime || 1, grid: {display: false},
          ticks: {maxTicksLimit: 7, maxRotation: 0, includeBounds: false}},
        y: {beginAtZero: true, ticks: {maxTicksLimit: 5, precision: 0}},
      },
    },
    plugins: [warmupBand(replay.warmup)],
  }));
}

/** @param {Line['waits']['bins']} bins @param {string} unit */
export function histogram(bins, unit) {
  const configuration = () => /** @type {import('chart.js').ChartConfiguration<'bar', Point[]>} */ ({
    type: 'bar',
    data: {datasets: [{data: bins.map(([low, high, y]) => ({x: (low + high) / 2, y})), barPercentage: 0.92,
      categoryPercentage: 1, maxBarThickness: 60, backgroundColor: colourOf('queued')}]},
    options: {
      interaction: {mode: 'index', intersect: false},
      plugins: {tooltip: {callbacks: {
        title: ([{dataIndex}]) => `${readable(bins[dataIndex][0])} to ${readable(bins[dataIndex][1])} ${unit}`,
        label: item => counted(item.parsed.y, 'wait'),
      }}},
      scales: {
        x: {...titled(`wait (${unit})`), type: 'linear', offset: false, min: 0, suggestedMax: bins[bins.length - 1][1],
          grid: {display: false, offset: false}, ticks: {maxTicksLimit: 7, maxRotation: 0}},
        y: {ticks: {maxTicksLimit: 5, precision: 0}},
      },
    },
  });
  return chart('A histogram of the waits', /** @type {() => Configuration} */ (/** @type {unknown} */ (configuration)));
}

/** @type {Plugin} */
const whiskers = {
  id: 'whiskers',
  beforeDatasetsDraw({ctx, data, scales}) {
    ctx.lineWidth = 1.5;
    for (const dataset of data.datasets) {
      ctx.strokeStyle = String(dataset.borderColor);
      ctx.beginPath();
      for (const point of /** @type {Measured[]} */ (dataset.data)) {
        const x = scales.x.getPixelForValue(point.x);
        const ends = [-1, 1].map(side => scales.y.getPixelForValue(point.y + side * point.halfWidth));
        ctx.moveTo(x, ends[0]);
        ctx.lineTo(x, ends[1]);
        for (const y of ends) ctx.rect(x - 5, y, 10, 0);
      }
      ctx.stroke();
    }
  },
};

/**
 * Means with their intervals: curves over a number, or with `names` one point for each name.
 * @param {{label: string, points: Measured[]}[]} curves
 * @param {{x: string, names?: string[], aboutZero?: boolean}} axes
 */
export function intervalChart(curves, {x, names, aboutZero = false}) {
  const all = curves.flatMap(curve => curve.points);
  const ends = all.flatMap(({y, halfWidth}) => [y - (halfWidth || 0), y + (halfWidth || 0)]).filter(Number.isFinite);
  if (aboutZero || ends.length === 0) ends.push(0);
  const places = [...new Set(all.map(point => point.x))].sort((a, b) => a - b);
  const margin = names ? 0.5 : (places[places.length - 1] - places[0]) / 20 || 1;
  const nameOf = (/** @type {number} */ place) => names ? names[place] : readable(place);
  return chart('Means with confidence intervals', () => ({
    type: 'scatter',
    data: {datasets: curves.map(({label, points}, i) => ({
      label, data: points.filter(point => Number.isFinite(point.y)), showLine: !names, borderWidth: 2, pointRadius: 3,
      borderColor: colourOf(seriesColour(i)), backgroundColor: colourOf(seriesColour(i)),
    }))},
    options: {
      interaction: {mode: 'nearest', intersect: false},
      plugins: {
        legend: {display: curves.length > 1 && curves.length <= 12, labels: {boxWidth: 10, boxHeight: 10}},
        tooltip: {callbacks: {
          title: ([item]) => `${x} ${nameOf(item.parsed.x)} ${item.dataset.label}`.trim(),
          label: ({raw, parsed}) => `${readable(parsed.y)} ± ${readable(/** @type {Measured} */ (raw).halfWidth)}`,
        }},
      },
      scales: {
        x: {title: {display: x !== '', text: x}, min: places[0] - margin, max: places[places.length - 1] + margin,
          grid: {display: false}, ticks: {callback: place => nameOf(Number(place)).slice(0, 28)},
          afterBuildTicks: axis => { axis.ticks = places.map(value => ({value})); }},
        y: {suggestedMin: Math.min(...ends), suggestedMax: Math.max(...ends), ticks: {maxTicksLimit: 6},
          grid: {color: ({tick}) => colourOf(aboutZero && tick && tick.value === 0 ? 'muted' : 'grid')}},
      },
    },
    plugins: [whiskers],
  }));
}
