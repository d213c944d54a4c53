/** A number in [0, 1) that looks random but is always the same for the same integer. */
export function noise(n: number): number {
  let bits = Math.imul(n + 0x3c6ef372, 0x2c1b3c6d)
  bits = Math.imul(bits ^ (bits >>> 15), 0x297a2d39)
  bits = Math.imul(bits ^ (bits >>> 13), 0x6b43a9b5)
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32
}

/** The entry at an index that wraps around. */
export function cycle<T>(list: readonly [T, ...T[]], index: number): T {
  return list[index % list.length] ?? list[0]
}
