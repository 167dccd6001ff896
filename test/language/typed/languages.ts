import { packagePath } from '../../../src/common/package.ts';
import { readYaml } from '../../../src/common/yaml.ts';
import { defineLanguage } from '../../../src/language/typed/define.ts';

export const gridworld = defineLanguage(readYaml(packagePath('assets', 'languages', 'gridworld.yaml')));
export const thermostat = defineLanguage(readYaml(packagePath('examples', 'languages', 'thermostat.yaml')));

const wide = defineLanguage({
  name: 'many arguments',
  root: 'T',
  maxDepth: 17,
  primitives: { F: { type: 'T', args: Array(16).fill('T') }, X: { type: 'T' }, N: { type: 'T', range: [-1e-8, 1e-8] } },
});

const layered = defineLanguage({
  name: 'types without leaves',
  root: 'Top',
  maxDepth: 5,
  primitives: {
    TOP: { type: 'Top', args: ['Pair', 'Pair'] },
    PAIR: { type: 'Pair', args: ['Item', 'Item'] },
    SWAP: { type: 'Pair', args: ['Pair'] },
    WRAP: { type: 'Item', args: ['Top'] },
    größe: { type: 'Item', args: ['Amount'] },
    AMOUNT: { type: 'Amount', range: [1000.1, 1000.2] },
  },
});

export const languages = [gridworld, thermostat, wide, layered].map((language) => [language.spec.name, language]);

export function programOf(text, language = gridworld) {
  const parsed = language.parse(text);
  if (!parsed.ok) throw new Error(parsed.reason);
  return parsed.value;
}
