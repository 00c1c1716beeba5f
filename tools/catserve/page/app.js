// Shows the view that the address names, and keeps it up with the model's checkpoints.
//
// A view is a function of the server's status and the rest of the address. It returns {title,
// element, refresh}, and refresh() fills the element. That is called for each checkpoint, or, with
// {polled: true}, every second.
import {ask, newest} from './api.js';
import {fill} from './dom.js';
import {nodeView} from './node.js';
import {overview} from './overview.js';
import {phrasesView, phraseView} from './phrases.js';
import {playground} from './playground.js';
import {startSearch} from './search.js';
import {tasksView} from './tasks.js';

const VIEWS = new Map(Object.entries({
  overview, playground, phrases: phrasesView, phrase: phraseView, tasks: tasksView, node: nodeView,
}));
const POLL_MS = 1000;
const MOST_KEPT = 50;

const main = document.getElementById('view');
const trouble = document.getElementById('trouble');
// A visit is {address, status, view, scroll}. Recent ones are kept, so Back finds them as left.
const visits = new Map();
let shown = {};

function complain(message) {
  trouble.textContent = message;
  trouble.hidden = !message;
}

function routeOf(address) {
  const [, asked, rest] = address.match(/^#?([^/]*)\/?(.*)/);
  return [VIEWS.has(asked) ? asked : 'overview', rest];
}

async function load() {
  const address = location.hash;
  const status = await ask('status');
  const last = visits.get(address);
  const kept = last && ['byte_counts', 'phrases'].every(key => status[key] === last.status[key]);
  const [name, rest] = routeOf(address);
  const view = kept ? last.view : VIEWS.get(name)(status, rest);
  if (!kept || view.polled || status.edition !== last.status.edition) await view.refresh();
  return {address, status, view, scroll: kept ? last.scroll : 0};
}

function enter({address, status, view, scroll}) {
  for (const link of document.querySelectorAll('nav a'))
    link.setAttribute('aria-current', link.hash === `#${routeOf(address)[0]}` && 'page');
  const model = status.model.replace(/\/+$/, '').split('/').pop();
  document.getElementById('model').textContent = model;
  document.title = `${view.title} · ${model} · Catena`;
  shown.scroll = window.scrollY;
  fill(main, view.element);
  window.scrollTo(0, scroll);
}

function show(visit) {
  complain('');
  if (visit.view !== shown.view) enter(visit);
  visits.delete(visit.address);
  visits.set(visit.address, shown = visit);
  if (visits.size > MOST_KEPT) visits.delete(visits.keys().next().value);
}

const update = newest(load, show, error => complain(error.message));

async function poll() {
  if (!document.hidden || !shown.view) await update();
  setTimeout(poll, POLL_MS);
}

history.scrollRestoration = 'manual';
window.addEventListener('hashchange', update);
startSearch();
poll();
