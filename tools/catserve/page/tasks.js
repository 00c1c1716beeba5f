// The stored tasks, and who borrowed from whom.
import {ask} from './api.js';
import {card, command, figures, fill, html, note, percent, whole} from './dom.js';
import {column, wiring} from './graph.js';
import {prose, ranking} from './text.js';

const LEAST_DRAWN = 0.05;  // of a task's borrowing
const MOST_LISTED = 6;

const named = name => prose({text: name});
const andMore = list => list.length > MOST_LISTED && ` and ${list.length - MOST_LISTED} more`;

// The graph's rows are all of one height, which must hold the longest name once it is wrapped.
function rowHeight(names) {
  const letters = Math.floor(Math.min(window.innerWidth, 1120) / 30);
  const lines = Math.ceil(Math.max(...names.map(name => name.length)) / letters);
  return `${13 + 21 * (lines > 1 ? lines + 1 : 1)}px`;
}

function borrowingCard(tasks, cards) {
  const links = tasks.flatMap(task => task.sources.filter(source => source.share >= LEAST_DRAWN)
    .map(source => ({source: source.task, borrower: task.task, share: source.share})));
  if (links.length === 0) return note('No task has borrowed much from another.');

  // A source that has been removed has no card.
  const button = name => html('button.chip', cards.has(name)
    ? {onclick: () => cards.get(name).focus()} : {disabled: '', title: 'removed'}, named(name));
  const [sources, borrowers] =
    ['source', 'borrower'].map(role => [...new Set(links.map(link => link[role]))]);
  const [left, right] = [sources.map(button), borrowers.map(button)];
  const wires = links.map(link => {
    const [from, to] = [sources.indexOf(link.source), borrowers.indexOf(link.borrower)];
    return {from, to, strength: link.share, ends: [left[from], right[to]]};
  });
  return card('Who borrowed from whom', 'A wider line is a larger share of what a task borrowed.',
              html('div.sides', {}, html('span.before', {}, 'Sources'),
                   html('span.after', {}, 'Borrowers')),
              html('div.graph.loans', {style: {'--row': rowHeight([...sources, ...borrowers])}},
                   column('before', left), wiring('after', left.length, right.length, wires),
                   column('after', right)));
}

function taskCard(task) {
  const sources = [...task.sources].sort((a, b) => b.share - a.share);
  const classes = task.classes.slice(0, MOST_LISTED).map((name, i) => [i > 0 && ', ', named(name)]);
  const element = card(
    named(task.task), [classes, andMore(task.classes)],
    figures([['rows', whole(task.rows)], ['kernel', task.kernel],
             ['accuracy alone', percent(task.cross_validated)]]),
    sources.length === 0 ? note('Learned alone.')
      : [note('Borrowed from these', andMore(sources), ':'),
         ranking(sources.slice(0, MOST_LISTED), 'share', percent,
                 {label: source => named(source.task), row: (_, cells) => html('div', {}, cells)})],
    task.passed_over.length > 0 &&
      html('details', {}, html('summary', {}, `Passed over ${task.passed_over.length}`),
           task.passed_over.map(other => note(named(other.task), `: ${other.reason}`))));
  element.tabIndex = -1;
  return element;
}

export function tasksView() {
  const element = html('div.stack');
  let drawn = '';
  async function refresh() {
    const tasks = await ask('tasks');
    if (JSON.stringify(tasks) === drawn) return;
    drawn = JSON.stringify(tasks);
    const cards = new Map(tasks.map(task => [task.task, taskCard(task)]));
    fill(element, tasks.length === 0
      ? card('This model holds no tasks',
             ['Teach it a classifier with ', command('cattask learn MODEL TASK FILE'), '.'])
      : [borrowingCard(tasks, cards), html('div.columns.tasks', {}, [...cards.values()])]);
  }
  return {title: 'Tasks', element, refresh, polled: true};  // tasks change without a checkpoint
}
