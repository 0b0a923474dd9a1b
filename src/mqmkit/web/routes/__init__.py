"""The pages and the JSON API, a module a subject. Each has a `router`, which `web.app.ROUTERS` lists."""
