import { connect } from 'http://127.0.0.1:8080/sdk.js'

const pulseboard = connect()
const form = document.querySelector('#join')
const target = document.querySelector('#target')
const say = (text) => (document.querySelector('#message').textContent = text)
const explain = (error) => say(error.message)

pulseboard.on('player', (player) => {
  form.hidden = Boolean(player)
  target.hidden = !player
})
pulseboard.on('error', explain)
pulseboard.resume().catch(explain)

form.onsubmit = (event) => {
  event.preventDefault()
  pulseboard.join(form.nickname.value).then(({ nickname }) => say(`Welcome, ${nickname}.`), explain)
}

function ready() {
  target.textContent = 'Start'
  target.className = ''
  target.onclick = wait
}

function wait() {
  const timer = setTimeout(draw, 500 + Math.random() * 1500)
  target.textContent = 'Wait…'
  target.onclick = () => {
    clearTimeout(timer)
    say('Too soon.')
    ready()
  }
}

function draw() {
  const shownAt = performance.now()
  target.textContent = 'Now!'
  target.className = 'now'
  target.onclick = () => {
    const ms = Math.ceil(performance.now() - shownAt)
    pulseboard.submit('reaction', ms).then(({ rank }) => say(`${ms} ms. Your best ranks #${rank}.`), explain)
    ready()
  }
}

ready()
