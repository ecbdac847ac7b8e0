"""Brute force over sets of cells, written from the rules alone."""

from itertools import product


def turnings(shop, rotations):
    width, height, (door_x, door_y) = shop.width, shop.height, shop.door
    for _ in range(rotations):
        yield width, height, door_x, door_y
        width, height, door_x, door_y = height, width, height - 1 - door_y, door_x


def cells_and_door(turning, x, y):
    """A shop's cells and its door cell."""
    width, height, door_x, door_y = turning
    return frozenset(product(range(x, x + width), range(y, y + height))), (x + door_x, y + door_y)


def reachable(instance, free):
    reached = {(x, y) for x, y in free if x in (0, instance.width - 1) or y in (0, instance.height - 1)}
    waiting = list(reached)
    for x, y in waiting:
        for cell in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if cell in free and cell not in reached:
                reached.add(cell)
                waiting.append(cell)
    return reached


def best_score(instance, keep=()):
    """Every shop in every place or left out, until the shops or the floor that are left cannot help."""
    lot = set(product(range(instance.width), range(instance.height)))
    free, doors, score = lot - set(instance.blocked), set(), 0
    shops = dict(enumerate(instance.shops))
    for step in keep:
        shop = shops.pop(step["shop"])
        cells, door = cells_and_door(list(turnings(shop, 4))[step["turn"]], step["x"], step["y"])
        free, doors, score = free - cells, doors | {door}, score + shop.worth
    shops = sorted(shops.values(), key=lambda shop: -shop.area)
    choices = [
        [
            (cells, door)
            for turning in turnings(shop, instance.rotations)
            for cells, door in (cells_and_door(turning, x, y) for x, y in lot)
            if cells | {door} <= free
        ]
        for shop in shops
    ]
    best = score

    def visit(first, free, doors, score):
        nonlocal best
        best = max(best, score)
        for index in range(first, len(shops)):
            floor = len(free) - max(len(doors), 1)
            densest = max(-(-shop.worth * floor // shop.area) for shop in shops[index:])
            if score + min(densest, sum(shop.worth for shop in shops[index:])) <= best:
                return
            for cells, door in choices[index]:
                if cells <= free and doors | {door} <= reachable(instance, free - cells):
                    visit(index + 1, free - cells, doors | {door}, score + shops[index].worth)

    visit(0, free, doors, score)
    return best
