import { connect, sharedClients, type Pulseboard } from './client.js'
import type { PulseboardError } from './error.js'
import type { Board } from './types.js'

const STYLE =
  ':host{font-variant-numeric:tabular-nums}' +
  ':host(pulseboard-board){display:block}' +
  ':host([hidden]){display:none!important}' +
  ':host([state=offline]){opacity:.6}' +
  'ol{margin:0;padding:0;list-style:none}' +
  'li{display:flex;gap:.75em;padding:.5em .75em;margin:0 0 var(--pulseboard-gap,2px);' +
  'border-radius:var(--pulseboard-radius,.5em);background:var(--pulseboard-row,#8882)}' +
  '[part~=own]{box-shadow:inset 0 0 0 2px var(--pulseboard-accent,#d6293e)}' +
  '[part=rank]{min-width:2ch;text-align:end}' +
  'bdi{flex:1;overflow:hidden;white-space:nowrap;text-overflow:ellipsis;text-align:left}'

function create(tag: string, part: string, ...children: (Node | string)[]): HTMLElement {
  const element = document.createElement(tag)
  element.part = part
  element.append(...children)
  return element
}

function renderBoard({ ranks, standing }: Board, { player }: Pulseboard): HTMLElement[] {
  if (!ranks.length) return [create('slot', 'empty', 'No scores yet')]
  const belowTop = player && standing?.rank && standing.rank > ranks.length && !ranks.some((row) => row.playerId === player.playerId)
  const rows = belowTop ? [...ranks, { ...player, ...standing }] : ranks
  const items = rows.map(({ rank, playerId, nickname, score }) =>
    create(
      'li',
      playerId === player?.playerId ? 'row own' : 'row',
      create('span', 'rank', `${rank}`),
      create('bdi', 'nickname', nickname),
      create('b', 'score', score.toLocaleString()),
    ),
  )
  return [create('ol', 'list', ...items)]
}

type Watch = (
  client: Pulseboard,
  host: HTMLElement,
  show: (nodes: Node[]) => void,
  fail: (error: PulseboardError) => void,
) => () => void

function define(name: string, watch: Watch): void {
  if (customElements.get(name)) return
  // Unlike a <style> element, a constructed sheet is allowed by a strict Content-Security-Policy.
  const sheet = new CSSStyleSheet()
  sheet.replaceSync(STYLE)

  class Watching extends HTMLElement {
    static observedAttributes = ['board', 'server']
    readonly #root = this.attachShadow({ mode: 'open' })
    #stops: (() => void)[] = []

    connectedCallback(): void {
      const show = (state: string, nodes: Node[]) => {
        this.setAttribute('state', state)
        this.#root.replaceChildren(...nodes)
      }
      const client = connect({ url: this.getAttribute('server') ?? undefined })
      this.#root.adoptedStyleSheets = [sheet]
      const showIfOffline = () => {
        if (client.status === 'connected' || client.status === 'connecting') return
        const lastKnown = [...this.#root.childNodes]
        show('offline', lastKnown.length ? lastKnown : [create('span', 'error', 'No connection')])
      }
      show('loading', [])
      showIfOffline()
      this.#stops = [
        client.on('status', showIfOffline),
        sharedClients.on('replaced', (ended) => ended === client && this.#restart()),
        watch(
          client,
          this,
          (nodes) => show('live', nodes),
          (error) => show('error', [create('span', 'error', error.message)]),
        ),
      ]
    }

    disconnectedCallback(): void {
      for (const stop of this.#stops.splice(0)) stop()
    }

    attributeChangedCallback(): void {
      this.#restart()
    }

    #restart(): void {
      if (!this.#stops.length) return
      this.disconnectedCallback()
      this.connectedCallback()
    }
  }
  customElements.define(name, Watching)
}

export function defineElements(): void {
  define('pulseboard-board', (client, host, show, fail) =>
    client.watch(host.getAttribute('board') ?? 'live', (board) => show(renderBoard(board, client)), fail),
  )
  define('pulseboard-online', (client, _host, show, fail) =>
    client.watchOnline(({ count }) => show([create('b', 'count', count.toLocaleString()), new Text(' '), create('slot', 'label', 'online')]), fail),
  )
}
