pytest_plugins = [
    "tests.fixtures.migrated",
    "tests.fixtures.database",
    "tests.fixtures.api",
    "tests.fixtures.rate_limits",
    "tests.fixtures.servers",
    "tests.fixtures.browser",
    "tests.fixtures.staff",
    "tests.fixtures.credentials",
    "tests.fixtures.backends",
]
