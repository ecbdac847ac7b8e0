"""The rules once more, cell by cell, sharing nothing with the referee."""


def cells_and_door(instance, step):
    shop = instance.shops[step["shop"]]
    width, height, (x, y) = shop.width, shop.height, shop.door
    for _ in range(step["turn"]):
        width, height, x, y = height, width, height - 1 - y, x
    cells = {(step["x"] + across, step["y"] + down) for across in range(width) for down in range(height)}
    return cells, (step["x"] + x, step["y"] + y)


def neighbours(cell):
    x, y = cell
    return {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)}


def floor(instance):
    return {(x, y) for x in range(instance.width) for y in range(instance.height)} - set(instance.blocked)


def distances(instance, free):
    """The steps from each free cell to the outer ring, for those that have a way."""
    edge = {(x, y) for x, y in free if x in (0, instance.width - 1) or y in (0, instance.height - 1)}
    found, steps = {}, 0
    while edge:
        found |= dict.fromkeys(edge, steps)
        edge = {other for cell in edge for other in neighbours(cell) if other in free and other not in found}
        steps += 1
    return found


def legal(instance, plan):
    free, doors = floor(instance), set()
    for step in plan:
        cells, door = cells_and_door(instance, step)
        if not cells <= free:
            return False
        free -= cells
        doors.add(door)
    return len({step["shop"] for step in plan}) == len(plan) and doors <= distances(instance, free).keys()
