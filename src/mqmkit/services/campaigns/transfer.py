"""A project's campaign and sample as one record, for a project file. Links stay behind: they belong to a server."""

from msgspec import Struct
from msgspec.structs import replace

from mqmkit.core.campaign import Annotator, Campaign, Drawn, Item
from mqmkit.core.errors import InputError
from mqmkit.core.model import Translation
from mqmkit.services.campaigns.progress import seconds_spent
from mqmkit.store import campaigns, projects, ratings, translations
from mqmkit.store.database import Store
from mqmkit.store.positions import chunks
from mqmkit.store.projects import Project


class Desk(Struct):
    annotator: Annotator
    items: list[Item]
    translations: list[Translation]


class Packed(Struct, omit_defaults=True):
    campaign: Campaign | None = None
    training: tuple[Translation, ...] = ()
    desks: tuple[Desk, ...] = ()
    sample: Drawn | None = None
    left_out: tuple[int, ...] = ()


def packed(store: Store, project: Project) -> Packed:
    with store.read() as db:
        desks = tuple(
            Desk(
                replace(seat.annotator, earlier_seconds=seconds_spent(db, seat)),
                campaigns.items_of(db, seat),
                translations.read(db, seat.desk_id, range(1, seat.annotator.size + 1)),
            )
            for seat in campaigns.seats(db, project.id)
        )
        training, left_out = tuple(campaigns.training(db, project.id)), tuple(campaigns.left_out(db, project.id))
        return Packed(campaigns.get(db, project.id), training, desks, campaigns.sample(db, project.id), left_out)


def unpack(store: Store, project: Project, record: Packed) -> None:
    """Into a project that was just imported, with its translations at the same positions."""
    for desk in record.desks:
        numbers = list(range(1, desk.annotator.size + 1))
        in_order = [item.number for item in desk.items] == [own.position for own in desk.translations] == numbers
        sizes = (len(record.training) if item.kind == "training" else project.size for item in desk.items)
        if not in_order or not all(1 <= item.position <= size for item, size in zip(desk.items, sizes, strict=True)):
            raise InputError(f"the work of {desk.annotator.name} does not fit the project; export the file again")
    with store.write() as db:
        campaigns.set_sample(db, project.id, record.sample, record.left_out)
        if record.campaign:
            campaigns.put(db, project.id, record.campaign, record.training)
    for desk in record.desks:
        with store.write() as db:
            seat = campaigns.add_seat(db, project.id, replace(desk.annotator, size=0), None)
            if any(item.kind == "work" for item in desk.items):
                projects.add_layers(db, project.id, {desk.annotator.name: "person"})
        for chunk in chunks(zip(desk.items, desk.translations, strict=True), 2000):
            with store.write() as db:
                seat = campaigns.add_items(db, seat, chunk)
                ratings.add(db, seat.desk_id, ((own.position, r) for _, own in chunk for r in own.ratings))
