// Tells VS Code how to start `pucksim debug --dap`, which does all the rest.
const fs = require('fs');
const path = require('path');
const vscode = require('vscode');
const {folders} = require('./places.json');

function command() {
  const candidates = [...(process.env.PATH || '').split(path.delimiter), ...folders]
    .map(folder => path.join(folder, 'pucksim'));
  const found = vscode.workspace.getConfiguration('pucksim').get('command') || candidates.find(fs.existsSync);
  if (!found) throw new Error('The pucksim program was not found. Put it on the PATH, or set pucksim.command.');
  return found;
}

/** With no launch.json, F5 debugs the file that is open. */
function resolveDebugConfiguration(_folder, configuration) {
  if (configuration.type) return configuration;
  return {...configuration, type: 'pucksim', request: 'launch', name: 'Debug this model', program: '${file}'};
}

exports.activate = context => context.subscriptions.push(
  vscode.debug.registerDebugConfigurationProvider('pucksim', {resolveDebugConfiguration}),
  vscode.debug.registerDebugAdapterDescriptorFactory('pucksim', {
    createDebugAdapterDescriptor: () => new vscode.DebugAdapterExecutable(command(), ['debug', '--dap']),
  }));
