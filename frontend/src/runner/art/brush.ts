export const INK = '#1b1433'
export const PAPER = '#fffdf6'

/** What the camera sees, in world units. The ground is y = 0 and, as on any canvas, up is negative. */
export interface View {
  width: number
  above: number
  below: number
  /** The distance at the left edge. */
  left: number
  /** The distance and the time that move decoration. Both stay 0 for a viewer who asked for less motion. */
  drift: number
  clockMs: number
}

/** The few shapes that all the art is made of. */
export class Brush {
  constructor(readonly canvas: CanvasRenderingContext2D, readonly view: View) {}

  box(color: string | CanvasGradient, x: number, y: number, width: number, height: number, radius = 0): this {
    this.canvas.beginPath()
    this.canvas.roundRect(x, y, width, height, radius)
    return this.fill(color)
  }

  oval(color: string | CanvasGradient, x: number, y: number, radiusX: number, radiusY = radiusX): this {
    this.canvas.beginPath()
    this.canvas.ellipse(x, y, radiusX, radiusY, 0, 0, 2 * Math.PI)
    return this.fill(color)
  }

  polygon(color: string, points: [number, number][]): this {
    this.trace(points)
    this.canvas.closePath()
    return this.fill(color)
  }

  line(color: string, width: number, points: [number, number][]): void {
    this.trace(points)
    this.outline(color, width)
  }

  /** Strokes the shape that was drawn last. What matters to the player has an outline; scenery has none. */
  outline(color = INK, width = 2): void {
    Object.assign(this.canvas, { strokeStyle: color, lineWidth: width, lineJoin: 'round', lineCap: 'round' })
    this.canvas.stroke()
  }

  /** The color must be #rrggbb. */
  glow(color: string, x: number, y: number, radius: number): void {
    const gradient = this.canvas.createRadialGradient(x, y, 0, x, y, radius)
    gradient.addColorStop(0, `${color}88`)
    gradient.addColorStop(1, `${color}00`)
    this.oval(gradient, x, y, radius)
  }

  fade(from: string, fromY: number, to: string, toY: number): CanvasGradient {
    const gradient = this.canvas.createLinearGradient(0, fromY, 0, toY)
    gradient.addColorStop(0, from)
    gradient.addColorStop(1, to)
    return gradient
  }

  /** Draws with the origin moved, then undoes that and whatever else paint changed. */
  at(x: number, y: number, paint: () => void): void {
    this.canvas.save()
    this.canvas.translate(x, y)
    paint()
    this.canvas.restore()
  }

  /** Paints an endless row of things, scrolled by an offset. Each keeps its index as it crosses the view. */
  row(offset: number, spacing: number, paint: (x: number, index: number) => void): void {
    for (let i = Math.floor(offset / spacing) - 1; (i - 1) * spacing < offset + this.view.width; i++) paint(i * spacing - offset, i)
  }

  /** Fills from a skyline to the ground, or to another base. */
  ridge(color: string, offset: number, spacing: number, heightAt: (index: number) => number, baseY = 0): void {
    const points: [number, number][] = []
    this.row(offset, spacing, (x, i) => points.push([x, baseY - heightAt(i)]))
    this.polygon(color, [[-spacing, baseY], ...points, [this.view.width + spacing, baseY]])
  }

  private trace(points: [number, number][]): void {
    this.canvas.beginPath()
    for (const [x, y] of points) this.canvas.lineTo(x, y)
  }

  private fill(color: string | CanvasGradient): this {
    this.canvas.fillStyle = color
    this.canvas.fill()
    return this
  }
}
