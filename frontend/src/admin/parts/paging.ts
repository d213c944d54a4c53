export const PAGE_SIZE = 50

export const pageCount = (total: number) => Math.ceil(total / PAGE_SIZE)
export const offsetOf = (page: number) => (page - 1) * PAGE_SIZE
export const pageOf = <Item>(items: Item[], page: number) => items.slice(offsetOf(page), offsetOf(page + 1))
