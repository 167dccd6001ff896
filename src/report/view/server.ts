import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { secureHeaders } from 'hono/secure-headers';
import { InputError, messageOf, RamifyError } from '../../common/errors.ts';
import { packagePath } from '../../common/package.ts';
import { keepFresh } from './browser.ts';
import { Follower } from './follower.ts';
import { cellPage, homePage, messagePage, runPage } from './pages.ts';

export interface View {
  readonly url: string;
  close(): Promise<void>;
}

const LOOPBACK = '127.0.0.1';
/** With any port, so that a tunnel may use another. */
const OWN_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;
const [NONE, SELF] = [["'none'"], ["'self'"]];
const HEADERS = secureHeaders({
  strictTransportSecurity: false,
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    connectSrc: SELF,
    imgSrc: ['data:'],
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
  },
});

/** Port 0 is any free one. */
export async function serve(folder: string, port: number): Promise<View> {
  const follower = new Follower(folder);
  follower.catchUp();
  const server = createServer(getRequestListener(routes(follower).fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, LOOPBACK), 'listening').catch((error: NodeJS.ErrnoException) => {
    follower.store.close();
    const cause = error.code === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${messageOf(error)})`;
    throw new InputError(`port: ${port} ${cause}. Give another, or leave it out to get a free one.`);
  });
  server.once('close', () => follower.store.close());
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`,
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}

function routes(follower: Follower): Hono {
  const sheets = [packagePath('assets', 'report.css'), packagePath('assets', 'view', 'view.css')];
  const style = sheets.map((path) => readFileSync(path, 'utf8')).join('');
  return new Hono()
    .use(HEADERS, async (context, next) => {
      // A web site can point a name of its own at this machine, but cannot hide that name.
      if (!OWN_HOST.test(context.req.header('host') ?? '')) return context.text(`Open this page at ${LOOPBACK}.`, 403);
      context.header('cache-control', 'no-store');
      return next();
    })
    .get('/view.css', (context) => context.body(style, 200, { 'content-type': 'text/css; charset=utf-8' }))
    .get('/view.js', (context) => context.body(`(${keepFresh})();`, 200, { 'content-type': 'text/javascript' }))
    .use((_, next) => {
      follower.catchUp();
      return next();
    })
    .get('/', async (context) => context.html(await homePage(follower, context.req.query())))
    .get('/cells/:index{\\d+}', async (context) => {
      const page = await cellPage(follower, Number(context.req.param('index')));
      return page ? context.html(page) : context.notFound();
    })
    .get('/runs/:id{\\d+}', async (context) => {
      const run = follower.runs[Number(context.req.param('id'))];
      return run ? context.html(await runPage(follower, run, context.req.query())) : context.notFound();
    })
    .notFound((context) => context.html(messagePage(follower, 'There is no such page.'), 404))
    .onError((error, context) => {
      if (!(error instanceof RamifyError)) console.error(error);
      return context.html(messagePage(follower, error.message), 500);
    });
}
