"""The course as plain files, whose views run in the browser under Pyodide.

At export    site: assembles it;  runtime: Python for the browser;  recording: what needs torch;
             pages: the HTML;  folder: replaces an earlier export
On the page  page.js: the menu;  host.js: the channel's way to the worker
In a worker  worker.js starts Python;  loader.py fetches packages;  worker.py answers the channel
"""
