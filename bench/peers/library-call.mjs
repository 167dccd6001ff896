// Makes one call of the built library, and prints its CPU seconds. Arguments: the function's name, then a JSON list.
const ramify = await import('../../dist/index.js');

const [name, args] = process.argv.slice(2);
const before = process.cpuUsage();
const result = await ramify[name](...JSON.parse(args));
if (name === 'exportRun') for (const _piece of result);
if (name === 'view') await (await fetch(result.url)).text().finally(result.close);
const { user, system } = process.cpuUsage(before);
console.log((user + system) / 1e6);
