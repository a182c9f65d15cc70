// All the tests of the page, in one browser: starting Firefox costs as much as ten of them.
import "./code.test.js";
import "./everywhere.test.js";
import "./fit.test.js";
import "./profile.test.js";
import "./timeline.test.js";
import "./timing.test.js";
