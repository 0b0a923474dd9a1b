from mqmkit.services import automation
from mqmkit.services.team.clients import add_client, delete_client, rename_client


def test_a_clients_automation_rules_follow_it(store):
    client = add_client(store, "acme")
    automation.add_rule(store, "import", client="acme")
    automation.add_rule(store, "import")
    client = rename_client(store, client, "Acme Ltd")
    assert [rule.client for rule in automation.rules(store)] == ["Acme Ltd", ""]
    delete_client(store, client)
    assert [rule.client for rule in automation.rules(store)] == [""]
