// The little of the DOM that is used here. Its whole library would change the types of all the Node.js code.
interface PageNode {
  readonly childNodes: Iterable<PageNode>;
  textContent: string;
  isEqualNode(other: PageNode): boolean;
  cloneNode(): PageNode;
  replaceWith(other: PageNode): void;
  append(child: PageNode): void;
  remove(): void;
  closest(selector: string): PageNode | null;
  getAttribute(name: string): string;
}
interface Page {
  readonly hidden: boolean;
  getElementById(id: string): PageNode;
}
interface Click extends Record<'ctrlKey' | 'metaKey' | 'shiftKey' | 'altKey', boolean> {
  readonly target: PageNode;
  preventDefault(): void;
}
declare const document: Page;
declare const location: { readonly href: string };
declare const history: { pushState(state: null, unused: '', url: string): void };
declare const DOMParser: new () => { parseFromString(text: string, type: 'text/html'): Page };
declare function addEventListener(type: 'click' | 'popstate', listener: (event: Click) => void): void;

/**
 * Runs in the browser, which is sent this function's text: it can use nothing else of this package.
 * It asks for its page anew and changes only the nodes that differ, so scrolling, selection and focus stay.
 */
export async function keepFresh(): Promise<void> {
  let [asked, shown] = [0, ''];

  function morph(old: PageNode, fresh: PageNode): void {
    if (old.isEqualNode(fresh)) return;
    const [olds, news] = [[...old.childNodes], [...fresh.childNodes]];
    if (old.cloneNode().isEqualNode(fresh.cloneNode())) {
      for (const [index, child] of news.entries()) olds[index] ? morph(olds[index], child) : old.append(child);
      for (const child of olds.slice(news.length)) child.remove();
    } else old.replaceWith(fresh);
  }

  async function refresh(): Promise<void> {
    const turn = ++asked;
    const text = await fetch(location.href)
      .then((response) => response.text())
      .catch(() => undefined);
    if (turn !== asked) return;
    document.getElementById('offline').textContent = text ? '' : 'ramify view has stopped. This is its last page.';
    if (!text || text === shown) return;
    shown = text;
    morph(document.getElementById('page'), new DOMParser().parseFromString(text, 'text/html').getElementById('page'));
  }

  addEventListener('popstate', refresh);
  addEventListener('click', (event) => {
    const link = event.target.closest('a[href^="?"]');
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    history.pushState(null, '', link.getAttribute('href'));
    void refresh();
  });
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, 1000));
    if (!document.hidden) await refresh();
  }
}
