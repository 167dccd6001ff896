// Evolves a rule for leap years from your own primitives. Run it with: node examples/library/leap-year.js
import { defineProblem, evolve } from 'ramify';

const years = [1600, 1700, 1800, 1900, 1950, 1996, 1999, 2000, 2010, 2023, 2024, 2100, 2400];
const isLeap = (year) => new Date(year, 1, 29).getMonth() === 1;

const problem = defineProblem({
  about: 'Tell whether a year is a leap year.',
  inputs: { year: 'Year' },
  returns: 'boolean',
  primitives: {
    'by4(Year): boolean': (year) => year % 4 === 0,
    'by100(Year): boolean': (year) => year % 100 === 0,
    'by400(Year): boolean': (year) => year % 400 === 0,
    'and(boolean, boolean): boolean': (a, b) => a && b,
    'or(boolean, boolean): boolean': (a, b) => a || b,
    'not(boolean): boolean': (a) => !a,
  },
  fitness: (run) => years.filter((year) => run({ year }) === isLeap(year)).length / years.length,
});

const { verdict } = await evolve({ population: 100, generations: 15 }, { problem });
console.log(verdict);
