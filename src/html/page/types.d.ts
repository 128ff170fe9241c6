// What the C++ side writes into the page, and the libraries that are embedded beside it.

/** Null is NaN, and an infinity is a string. */
type Figure = number | string | null;

/** How the model presents one of its outputs. */
interface Output {
  name: string, label: string, unit: string, atLeast: Figure, atMost: Figure,
  verdict: '' | 'met' | 'missed' | 'undecided',
}

interface Scenario {
  name: string;
  values: [parameter: string, value: string][];
  runs: number;
  deadlocks: number;
  failures: number;
  /**
   * For each metric: count, mean and half-width. Then come the mean and the half-width of its difference from the
   * study's baseline and, if there was room, from each earlier scenario.
   */
  estimates: Figure[][];
  /** Under --batches, for each metric, why it has no interval, or else nothing. */
  withheld: string[];
  outputs: Output[];
  histograms: {element: string, bins: [low: Figure, high: Figure, weight: number][]}[];
}

/** The role, unit and line are those of the C++ `Metric`. A figure of the whole run has an empty element. */
interface Metric {
  name: string, isOutput: boolean, element: string, hidden: boolean, inTable: boolean,
  role: string, unit: string, line: string,
}

/** Its metrics are called "name[row].figure". */
interface FigureTable { name: string, rows: string[], figures: string[] }

type Bounded = [value: Figure, low: Figure, high: Figure];

interface Search {
  candidates: number, runs: number, ranges: string[], command: string,
  progress: [runs: number, leader: string, mean: Figure, halfWidth: Figure, isWithinLimits: boolean][],
}

interface Sensitivity {
  scenario: string;
  /** The quantiles are at 5, 50 and 95 per cent. */
  metrics: {
    metric: string, varies: boolean, quantiles: Bounded[],
    effects: [input: string, share: Bounded, rankCorrelation: Figure][],
  }[];
  chancesOfFailing: Bounded[];
}

interface Requirement { metric: string, relation: '<=' | '>=' | '<' | '>', limit: number }

interface Findings {
  ranking: {metric: string, goal: string, best: string | null, rivals: string[], undecided: string[]} | null;
  search: Search | null;
  requirements: Requirement[];
  verdicts: [scenario: string, verdict: string][];
  sensitivity: Sensitivity[];
}

interface Study {
  model: string;
  about: string;
  version: string;
  command: string;
  seed: string;
  fingerprint: string;
  replications: number;
  /** The runs of all scenarios together. */
  runCount: number;
  shard: string;
  batches: boolean;
  confidence: number;
  unitSeconds: number;
  warmup: number;
  until: number | null;
  parameters: {name: string, help: string}[];
  metrics: Metric[];
  mainMetrics: string[];
  tables: FigureTable[];
  scenarios: Scenario[];
  baseline: number;
  findings: Findings;
  /** This includes the scenarios that the page has no room for. */
  scenarioCount: number;
  warnings: string[];
  failureCount: number;
  failures: [scenario: string, replication: number, error: string][];
}

interface Series { width: number, means: number[], peaks: number[] }

interface Line {
  /** The prefix of the line's metrics, such as "get_". */
  prefix: string;
  length: Series;
  waits: {
    count: number, zeros: number, max: number | null,
    bins: [low: number, high: Figure, count: number][], quantiles: [percent: number, wait: number][],
  };
}

/** What the charts on a card show. It covers the whole run. */
interface LevelHistory {
  use: Series;
  lines: Line[];
  stillWaiting: {count: number, oldest: {puck: string, waited: number}[]};
}

interface FlowNode {
  name: string;
  /** The kind of an element, or "(origin)" or "(exit)". */
  kind: string;
  /** The group in whose box the element is drawn, or an empty text. */
  group: string;
  largestCapacity: number;
  /** Whether any puck came to its box. */
  visited: boolean;
  /** False if the replay does not have all the counts of its box, which then shows none. */
  hasCounts: boolean;
  /** Whether it counts pucks that wait for something else, as a Queue does. */
  onlyCounts: boolean;
  /** Whether its main line has served any puck, and whether any puck has had to wait. */
  hasServed: boolean;
  hasQueued: boolean;
  history: LevelHistory | null;
}

/**
 * Each list is the position in `tuples` of a total followed by rows. Each row is a tuple of positions in `texts`. The
 * lists are the sentences about the last event, and the variables. Unless the replay follows only a part of the model,
 * the current-event chain, the future events and the delay lists come after those.
 */
type Frame = [time: number, event: number, ...lists: number[]];

/**
 * The state of an element from a frame on. The five numbers after `inUse` count the pucks there, by the role of their
 * stay. `outside` is how many of the waiting pucks are in an entry line.
 */
type Change = [
  node: number, frame: number, capacity: number, broken: number, inUse: number,
  served: number, waiting: number, preempted: number, settingUp: number, blocked: number, outside: number,
  ...brokenUnits: number[],
];

/** `from` and `to` count frames, and `to` is the first frame after. */
interface Replay {
  scenario: string;
  replication: number;
  error: string;
  endTime: number;
  /** With a calendar: the start and each change of the time zone's offset, with the local time that it then is. */
  wallClock: [time: number, milliseconds: number][];
  events: number;
  warmup: number;
  cutBy: '' | 'until' | 'room';
  windowEnd: number;
  follows: string[];
  simplified: boolean;
  leftOutPucks: boolean;
  waitingCount: number;
  waiting: [puck: string, reason: string, line: string][];
  nodes: FlowNode[];
  groups: {name: string, history: LevelHistory}[];
  /** Between the first nodes of boxes. */
  paths: [from: number, to: number, count: number][];
  frames: Frame[];
  texts: string[];
  tuples: number[][];
  pucks: [id: number, name: number, isHidden: number][];
  /** A span or a stay that began before the window has the time at which it did. */
  spans: [puck: number, doing: number, reason: number, site: number, from: number, to: number, began?: number][];
  /** `to` is -1 for a stay that outlasts the window. */
  stays: [node: number, puck: number, role: number, amount: number, unit: number, from: number, to: number,
    began?: number][];
  /** The moves of pucks from one element to the next. A move that the run did not finish goes to -1, and has no end. */
  moves: [puck: number, from: number, to: number, start: number, end: number | null][];
  changes: Change[];
  positions: Positions;
}

interface Network {
  name: string;
  places: {name: string, at: [x: number, y: number] | null}[];
  paths: {from: number, to: number, oneWay: boolean, capacity: number, via: [x: number, y: number][]}[];
}

/** The vehicle has driven `share` of its path. It drives the rest in `timeLeft`, or stands still if that is 0. */
type VehicleCourse = [
  frame: number, time: number, state: number, from: number, to: number, path: number, share: number, timeLeft: number,
  cargo: number, driver: number, ...loads: number[],
];
interface Vehicle {
  fleet: string, number: number, type: string, capacity: number, network: number, track: VehicleCourse[],
}

interface Belt {
  name: string, length: number, accumulating: boolean,
  track: [frame: number, time: number, speed: number, items: [puck: number, front: number, length: number][]][],
}

interface Tank {
  name: string, low: number, high: number, track: [frame: number, time: number, value: number, rate: number][],
}

interface Positions {
  networks: Network[];
  vehicles: Vehicle[];
  belts: Belt[];
  tanks: Tank[];
  loads: [puck: number, network: number, place: number, start: number, end: number | null][];
  leftOut: boolean;
}

interface MapPicture { url: string, edges: [west: number, south: number, east: number, north: number] }

interface PageData { study: Study, replay: Replay | null, noReplay: string, picture: MapPicture | null }

interface Point { x: number, y: number }
interface Box extends Point { width: number, height: number }

declare const Chart: typeof import('chart.js').Chart;

/** The part of dagre that is used. It has no types of its own. */
declare namespace dagre {
  namespace graphlib {
    class Graph {
      setGraph(options: object): void;
      setNode(name: string, size: {width: number, height: number}): void;
      setEdge(from: string, to: string, label: object): void;
      graph(): {width: number, height: number};
      node(name: string): Box;
      edge(from: string, to: string): Box & {points: Point[]};
    }
  }
  function layout(graph: graphlib.Graph): void;
}
