// size: the item's size. space: the room left in the bin, from size up to 150.
export function priority(size, space) {
  return space - size;
}
