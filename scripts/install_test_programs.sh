#!/bin/sh
# Install the programs that the tests drive, where they are missing: a browser, nginx and openssl.
# The argument is the Python that has Playwright.
set -eu
PATH="$PATH:/usr/sbin"

has() { command -v "$1" >/dev/null; }

install() {
    if has apt-get; then
        sudo=$([ "$(id -u)" = 0 ] || echo sudo)
        $sudo apt-get update -qq
        $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$1"
    elif has brew; then
        brew install "$1"
    else
        echo "The tests need $1. Install it and run them again." >&2
        exit 1
    fi
}

if ! has chromium-headless-shell && ! has chromium && ! has google-chrome; then
    if [ -f /etc/os-release ] && grep -qx ID=debian /etc/os-release; then
        install chromium-headless-shell
    else
        "$1" -m playwright install --with-deps chromium
    fi
fi
has nginx || install nginx
has openssl || install openssl
