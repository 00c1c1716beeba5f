// Shows the view that the address names, and keeps it up with the model's checkpoints.
//
// A view is a function of the server's status and the rest of the address. It returns {element,
// refresh}, and refresh() fills the element. That is called for each checkpoint, or, with
// {restless: true}, every second.
import {ask, newest} from './api.js';
import {fill} from './dom.js';
import {nodeView} from './node.js';
import {overview} from './overview.js';
import {phrasesView} from './phrases.js';
import {playground} from './playground.js';
import {startSearch} from './search.js';
import {tasksView} from './tasks.js';

const VIEWS = new Map(Object.entries(
  {overview, playground, phrases: phrasesView, tasks: tasksView, node: nodeView}));
const POLL_MS = 1000;

const main = document.getElementById('view');
const trouble = document.getElementById('trouble');
let shown = {};  // the address, the status and the view

function complain(message) {
  trouble.textContent = message;
  trouble.hidden = !message;
}

function open(status) {
  const [, asked, rest] = location.hash.match(/^#?([^/]*)\/?(.*)/);
  const name = VIEWS.has(asked) ? asked : 'overview';
  for (const link of document.querySelectorAll('nav a'))
    link.setAttribute('aria-current', link.hash === `#${name}` && 'page');
  const model = status.model.replace(/\/+$/, '').split('/').pop();
  document.getElementById('model').textContent = model;
  document.title = `${model} · Catena`;
  return VIEWS.get(name)(status, rest);
}

async function load() {
  const address = location.hash;
  const status = await ask('status');
  const stays = address === shown.address &&
                ['byte_counts', 'phrases'].every(key => status[key] === shown.status[key]);
  const view = stays ? shown.view : open(status);
  if (!stays || view.restless || status.edition !== shown.status.edition) await view.refresh();
  return {address, status, view};
}

function show(next) {
  complain('');
  if (next.view !== shown.view) {
    fill(main, next.view.element);
    window.scrollTo(0, 0);
  }
  shown = next;
}

const update = newest(load, show, error => complain(error.message));

async function poll() {
  if (!document.hidden || !shown.view) await update();
  setTimeout(poll, POLL_MS);
}

window.addEventListener('hashchange', update);
startSearch();
poll();
