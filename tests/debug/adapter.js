// `pucksim debug --dap` as an editor uses it, on the quay model. Its ships have the berth from 1, 4 and 8, until 13.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const {spawn} = require('node:child_process');
const {DebugClient} = require('@vscode/debugadapter-testsupport');

const source = `${process.env.PUCKSIM_SOURCE}/tests/programs/quay.cpp`;
const program = `${process.env.PUCKSIM_BUILD}/tests/programs/quay`;
const lineOf = mark => 1 + fs.readFileSync(source, 'utf8').split('\n').findIndex(line => line.endsWith(`// ${mark}`));

class Editor extends DebugClient {
  constructor() {
    super('', '', 'pucksim');
    this.defaultTimeout = 300000;
    this.printed = '';
    this.on('output', event => { this.printed += event.body.output; });
    this.adapter = spawn(`${process.env.PUCKSIM_BUILD}/bin/pucksim`, ['debug', '--dap']);
    // No request has a time limit, and node exits with 0 when nothing is left that could answer one.
    this.adapter.on('exit', (status, signal) => assert.ok(this.isClosing && status === 0,
      `The adapter has ended with ${signal ?? status}.\n${this.printed}`));
    this.connect(this.adapter.stdout, this.adapter.stdin);
  }

  async ask(command, args) { return (await this.send(command, args)).body; }

  async open(args) {
    assert.equal((await this.initializeRequest()).body.supportsStepBack, true);
    await Promise.all([this.waitForEvent('initialized'), this.launchRequest({program, cwd: folder, args})]);
  }

  breakAt(...breakpoints) { return this.ask('setBreakpoints', {source: {path: source}, breakpoints}); }

  /** Makes a move, and checks where it stops. */
  async move(command, reason, mark, args = {threadId: this.thread}) {
    const [{body}] = await Promise.all([this.waitForEvent('stopped'), this.send(command, args)]);
    this.thread = body.threadId;
    this.frames = (await this.ask('stackTrace', {threadId: this.thread})).stackFrames;
    assert.equal(body.reason, reason, body.text);
    if (mark) assert.deepEqual([this.frames[0].line, this.frames[0].source.path], [lineOf(mark), source]);
    return body;
  }

  /** The variable at the end of a path that begins with a scope. */
  async variable(frame, ...path) {
    let found = (await this.ask('scopes', {frameId: frame.id})).scopes.find(scope => scope.name === path[0]);
    for (const name of path.slice(1)) {
      const {variables} = await this.ask('variables', found);
      found = {...variables.find(variable => variable.name === name), parent: found.variablesReference};
    }
    return found;
  }

  async value(...path) { return (await this.variable(this.frames[0], ...path)).value; }

  async evaluate(expression, context) {
    return (await this.ask('evaluate', {expression, context, frameId: this.frames[0].id})).result;
  }

  async watch(...path) {
    const {name, parent} = await this.variable(this.frames[0], ...path);
    const {dataId} = await this.ask('dataBreakpointInfo', {name, variablesReference: parent});
    assert.equal((await this.ask('setDataBreakpoints', {breakpoints: [{dataId}]})).breakpoints[0].verified, true);
  }

  async close() {
    this.isClosing = true;
    await Promise.all([new Promise(resolve => this.adapter.on('exit', resolve)), this.disconnectRequest()]);
  }
}

async function steppingAndLooking(editor) {
  await editor.open([]);
  const set = await editor.breakAt({line: lineOf('land'), condition: 'ship.number == 2'}, {line: 9999},
    {line: lineOf('take'), condition: 'nonsense'});
  assert.deepEqual(set.breakpoints.map(one => one.verified), [true, false, false]);
  await editor.move('configurationDone', 'breakpoint', 'land');
  assert.deepEqual(editor.frames.map(frame => frame.name.split('(')[0]), ['unload', 'call']);
  assert.deepEqual((await editor.ask('threads')).threads.map(thread => thread.name),
    ['ship#2 (200 tonnes): active', 'ship#3 (300 tonnes): condition-delayed', 'the model']);
  assert.equal(await editor.value('Locals', 'ship', 'tonnes'), '200');
  assert.equal(await editor.value('Simulation', 'time'), '8');
  assert.equal(await editor.value('Simulation', 'elements', 'berths'), 'control: 0');
  assert.match(await editor.value('Simulation', 'delay lists', "conditions on control 'berths'"), /ship#3/);

  const [suspended] = (await editor.ask('stackTrace', {threadId: 3})).stackFrames;
  assert.equal(suspended.line, lineOf('queue'));
  assert.equal((await editor.variable(suspended, 'Locals', 'ship', 'tonnes')).value, '300');
  assert.match((await editor.variable(suspended, 'Simulation', 'why')).value, /waits for a condition/);
  assert.equal(await editor.evaluate('ship.tonnes + 1', 'hover'), '201');
  assert.match(await editor.evaluate('why 3', 'repl'), /control 'berths': 0/);
  await assert.rejects(editor.evaluate('nonsense', 'hover'), /No symbol/);
  await assert.rejects(editor.ask('variables', {variablesReference: 9999}), /has moved/);

  await editor.breakAt();
  await editor.move('stepBack', 'step', 'first');
  await editor.move('stepBack', 'step', 'work');
  assert.equal(await editor.value('Simulation', 'time'), '4');
  await editor.move('stepIn', 'step', 'hours');
  await editor.move('stepOut', 'step', 'work');
  await editor.move('next', 'step', 'take', {threadId: 3});
  await editor.watch('Locals', 'ship', 'tonnes');
  await editor.move('reverseContinue', 'data breakpoint', 'load');
  assert.equal(await editor.value('Locals', 'ship', 'tonnes'), '225');
  await editor.watch('Simulation', 'elements', 'berths');
  await editor.move('continue', 'data breakpoint', 'take');
  assert.equal(editor.thread, 1);
  await editor.ask('setDataBreakpoints', {breakpoints: []});
  await editor.move('evaluate', 'step', 'run', {expression: 'sim until 5', context: 'repl'});
  await editor.ask('setFunctionBreakpoints', {breakpoints: [{name: 'berths > 0'}]});
  await editor.move('continue', 'data breakpoint', 'leave');
  await editor.ask('setFunctionBreakpoints', {breakpoints: []});
  await editor.move('continue', 'end', 'run');
  await Promise.all([editor.waitForEvent('terminated'), editor.continueRequest({threadId: editor.thread})]);
  assert.match(editor.printed, /The run ended at time 13/);
}

async function aCrowdThatNeverStops(editor) {
  await editor.open(['--crowd', '20000', '--laps', '2000000000']);
  await editor.breakAt({line: lineOf('land')});
  await editor.move('configurationDone', 'breakpoint', 'land');
  const {threads} = await editor.ask('threads');
  assert.deepEqual([threads.length, threads[0].id], [51, 1]);
  assert.match(threads[50].name, /19,954 more pucks/);
  await editor.move('evaluate', 'pause', null, {expression: 'puck 15000', context: 'repl'});
  assert.equal((await editor.ask('threads')).threads[0].name, 'gull#15000: dormant');

  await editor.breakAt();
  await editor.move('evaluate', 'step', null, {expression: 'sim until 20', context: 'repl'});
  const runAWhile = async () => {
    await editor.continueRequest({threadId: editor.thread});
    await new Promise(resolve => setTimeout(resolve, 200));
  };
  await runAWhile();
  await editor.move('pause', 'pause');
  await Promise.all([editor.continueRequest({threadId: editor.thread}), editor.move('pause', 'pause')]);
  await runAWhile();
  assert.equal((await editor.ask('threads')).threads.at(-1).name.split(',')[0], 'the model');
  await Promise.all([editor.move('pause', 'pause'), editor.breakAt()]);
  await runAWhile();
  await editor.move('setBreakpoints', 'breakpoint', 'lap',
    {source: {path: source}, breakpoints: [{line: lineOf('lap')}]});
  await editor.breakAt();
  await runAWhile();
}

async function aFileThatIsNotThere(editor) {
  await assert.rejects(editor.launchRequest({program: `${folder}/absent.cpp`}), /cannot be debugged/);
  assert.match(editor.printed, /absent.cpp cannot be read/);
  await assert.rejects(editor.ask('next', {threadId: 1}), /No model has been launched/);
}

const folder = fs.mkdtempSync(`${os.tmpdir()}/pucksim-`);
process.on('exit', () => fs.rmSync(folder, {recursive: true}));
(async () => {
  for (const test of [steppingAndLooking, aCrowdThatNeverStops, aFileThatIsNotThere]) {
    const editor = new Editor();
    await test(editor).catch(problem => {
      console.error(test.name, problem, editor.printed);
      process.exit(1);
    });
    await editor.close();
  }
  process.exit(0);
})();
