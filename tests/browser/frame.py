"""What surrounds a view, on either host."""

SITE = "body[data-version]"
OURS = f"[data-testid=stMainBlockContainer], {SITE}"


def is_exported(page):
    return page.locator(SITE).count() > 0


def menu(page):
    return page.locator("[data-testid=stTopNavLink], body > nav a").filter(visible=True)


def paper(page):
    return page.locator(f"[data-testid=stApp], {SITE}")


def scroller(page):
    return page.locator(f"[data-testid=stMain], html:has({SITE})")


def fits(page):
    return scroller(page).evaluate("e => e.scrollWidth <= e.clientWidth")
