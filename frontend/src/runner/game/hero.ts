// Lengths are in world units (the view is 600 wide), y points up from the ground, and speeds are per millisecond.

export const STEP_MS = 10

const START_SPEED = 0.3
const TOP_SPEED = 0.56
const TOP_SPEED_AT_MS = 360_000

const GRAVITY = 0.00215
const JUMP_SPEED = 0.69
const SPRING_SPEED = 1
const DIVE_SPEED = 1.1
const SLIDE_MS = 500

// The game errs on the player's side: the hero is smaller than drawn, and near enough counts.
const HALF_WIDTH = 9
const STANDING_HEIGHT = 36
const SLIDING_HEIGHT = 18
const EARLY_JUMP_MS = 120
const NEARLY_LANDED = 16

export type Move = 'jump' | 'slide'
export type Feat = 'jump' | 'flip' | 'spring' | 'land'
export type ObstacleKind = 'spikes' | 'pit' | 'tower' | 'geyser' | 'meteor' | 'flyer' | 'beam' | 'block' | 'spring'

export interface Obstacle {
  kind: ObstacleKind
  left: number
  right: number
  bottom: number
  top: number
}

/** How far the hero has come. Nothing a player does changes it, so a moment is also a place. */
export function distanceAt(ms: number): number {
  const rampMs = Math.min(ms, TOP_SPEED_AT_MS)
  const acceleration = (TOP_SPEED - START_SPEED) / TOP_SPEED_AT_MS
  return START_SPEED * rampMs + (acceleration * rampMs ** 2) / 2 + TOP_SPEED * (ms - rampMs)
}

export class Hero {
  x = 0
  y = 0
  rise = 0
  grounded = true
  jumpsLeft = 2
  holdingSlide = false
  private jumpWishMs = 0
  private slideMs = 0

  get sliding(): boolean {
    return this.slideMs > 0
  }

  get height(): number {
    return this.sliding ? SLIDING_HEIGHT : STANDING_HEIGHT
  }

  get middle(): number {
    return this.y + this.height / 2
  }

  press(move: Move): void {
    this.jumpWishMs = move === 'jump' ? EARLY_JUMP_MS : 0
    this.slideMs = move === 'slide' ? SLIDE_MS : 0
  }

  /** Moves one step, to x. A floatiness of 2 makes every move last twice as long, at the same height. */
  step(x: number, floatiness: number, obstacles: Obstacle[]): Feat | undefined {
    const ms = STEP_MS / floatiness
    this.x = x
    const level = obstacles.filter((obstacle) => this.isLevelWith(obstacle))
    const footholds = level.filter(({ kind, top }) => kind === 'block' && top <= this.y + NEARLY_LANDED)
    const floor = Math.max(0, ...footholds.map(({ top }) => top))

    const takeOff = this.takeOff(floor, level.some(({ kind }) => kind === 'spring'))
    if (this.sliding) this.rise = -DIVE_SPEED
    this.y += (this.rise - (GRAVITY * ms) / 2) * ms
    this.rise -= GRAVITY * ms
    this.jumpWishMs -= ms
    this.slideMs = Math.max(this.slideMs - ms, this.holdingSlide && this.grounded && !takeOff ? ms : 0)

    const wasGrounded = this.grounded
    this.y = Math.max(this.y, floor)
    this.grounded = this.y === floor && this.rise <= 0
    if (!this.grounded) return takeOff
    this.rise = 0
    this.jumpsLeft = 2
    return wasGrounded ? undefined : 'land'
  }

  isHurtBy(obstacle: Obstacle): boolean {
    return obstacle.kind !== 'spring' && this.isLevelWith(obstacle) && this.y < obstacle.top && this.y + this.height > obstacle.bottom
  }

  private isLevelWith({ left, right }: Obstacle): boolean {
    return this.x + HALF_WIDTH > left && this.x - HALF_WIDTH < right
  }

  private takeOff(floor: number, overSpring: boolean): Feat | undefined {
    if (overSpring && this.grounded) return this.launch('spring', SPRING_SPEED, 1)
    if (this.jumpWishMs <= 0) return undefined
    if (this.rise <= 0 && this.y - floor < NEARLY_LANDED) return this.launch('jump', JUMP_SPEED, 1)
    return this.jumpsLeft > 0 ? this.launch('flip', JUMP_SPEED, this.jumpsLeft - 1) : undefined
  }

  private launch(feat: Feat, speed: number, jumpsLeft: number): Feat {
    this.rise = speed
    this.jumpsLeft = jumpsLeft
    this.jumpWishMs = 0
    this.slideMs = 0
    return feat
  }
}
