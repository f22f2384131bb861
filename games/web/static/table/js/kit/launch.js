// The two calls that tell a page all that it first shows.

import { get } from "./api.js";

/** Those who ask in the same instant, such as the masthead and the home screen, share one call. */
function shared(path) {
  let answer = null;
  return () => {
    queueMicrotask(() => (answer = null));
    return (answer ??= get(path));
  };
}

export const config = shared("/config");
export const overview = shared("/me/overview");
