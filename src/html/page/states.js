// What pucks and units can be doing, each with the colour that it has in every view.

/** @typedef {{label: string, colour: string}} State */

export const STATES = {
  ready: {label: 'ready', colour: 'ready'},
  served: {label: 'in service', colour: 'busy'},
  busy: {label: 'busy', colour: 'busy'},
  delayed: {label: 'delayed', colour: 'delayed'},
  waiting: {label: 'in a queue', colour: 'queued'},
  onCondition: {label: 'otherwise waiting', colour: 'condition'},
  dormant: {label: 'dormant', colour: 'off'},
  preempted: {label: 'preempted', colour: 'broken'},
  settingUp: {label: 'in set-up', colour: 'setup'},
  blocked: {label: 'blocked', colour: 'blocked'},
  starved: {label: 'starved', colour: 'idle'},
  idle: {label: 'idle', colour: 'idle'},
  broken: {label: 'broken or closed', colour: 'broken'},
  offShift: {label: 'off shift', colour: 'off'},
};

/** By a span's `doing`. */
export const DOINGS = [
  STATES.ready, STATES.served, STATES.delayed, STATES.waiting, STATES.onCondition, STATES.dormant, STATES.preempted,
  STATES.settingUp, STATES.blocked,
];

/** By a stay's `role`. */
export const ROLES = [STATES.served, STATES.waiting, STATES.preempted, STATES.settingUp, STATES.blocked];

export const PARKED = {label: 'idle', colour: 'ink'};

/**
 * In the order of the C++ `VehicleState`. `share` is the name that a fleet's metrics have for the state, if only fleets
 * have it.
 * @type {(State & {share?: string, isWork?: boolean})[]}
 */
export const VEHICLE_STATES = [
  PARKED,
  {label: 'driving empty', share: 'fetching', colour: 'delayed', isWork: true},
  {label: 'loading or unloading', share: 'handling', colour: 'condition', isWork: true},
  {label: 'driving loaded', share: 'carrying', colour: 'busy', isWork: true},
  {...STATES.blocked, isWork: true},
  {label: 'going to park', share: 'parking', colour: 'ready'},
  {label: 'between jobs', share: 'between_jobs', colour: 'setup'},
  {label: 'standing', share: 'standing', colour: 'queued', isWork: true},
  {label: 'broken', colour: 'broken'},
  STATES.offShift,
];

/** @param {FlowNode} node */
export const unusedState = ({kind}) => kind === 'station' ? STATES.starved : STATES.idle;
