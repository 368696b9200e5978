"""The container's health check: fail unless the server answers."""

import os
import urllib.request

port = os.environ["STREAMLIT_SERVER_PORT"]
path = f"{os.environ['STREAMLIT_SERVER_BASE_URL_PATH'].strip('/')}/_stcore/health".lstrip("/")
direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
direct.open(f"http://127.0.0.1:{port}/{path}", timeout=4).close()
