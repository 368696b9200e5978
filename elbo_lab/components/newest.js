// Streamlit imports a component's script for every update, and a browser may finish those imports
// in any order. An old update would then be drawn over a newer one, and stay. The only sign that an
// update is old is that Streamlit calls its clean-up a few microtasks later, so wait for that.

const MICROTASKS = 20;

/** Wrap a renderer. What that returns is called only when the component has left the page. */
export function newestOnly(render) {
  return (update) => {
    const place = update.parentElement;
    let overtaken = false;
    (async () => {
      for (let turn = 0; turn < MICROTASKS; turn++) await null;
      if (!overtaken) place.release = render(update);
    })();
    return () => {
      overtaken = true;
      setTimeout(() => place.isConnected || place.release?.());
    };
  };
}
