import { html } from "./dom.js";
import { renderer } from "./outbox.js";

export default renderer((root) => {
  const value = (name) => html("strong", { "data-number": name });
  const term = (name, label) => html("div", { class: `term ${name}` }, label, value(name));
  const sign = (text) => html("div", { class: "sign" }, text);
  const [top, gap, end] = [html("span"), html("span"), html("span", { class: "evidence" })];
  const atLeast = html("span");
  const share = (name, title, why, ...before) =>
    html("div", { class: `share ${name}` }, html("b", {}, `${title} `, ...before, value(name)), why);
  const shares = html(
    "div",
    { class: "shares" },
    share("encoder", "Encoder's share", "won back by tuning q"),
    share("gaussian", "Gaussian's share", "left even by the best q*", atLeast),
  );
  const question = html("div", { class: "question" }, "Is the gap the encoder's fault, or would any diagonal Gaussian miss this posterior?");
  const name = html("span");
  const won = html("div", { class: "won" });
  root.append(
    html(
      "div",
      { class: "sums", "aria-live": "polite" },
      ...[term("evidence", top), sign("="), term("elbo", "ELBO"), sign("+"), term("gap", gap)],
    ),
    html(
      "div",
      { class: "parts" },
      html("span", { class: "elbo" }, "ELBO"),
      " = ",
      html("span", { class: "reconstruction" }, "reconstruction ", value("reconstruction")),
      " − ",
      html("span", { class: "kl" }, "KL to prior ", value("kl")),
    ),
    html("div", { class: "ends" }, html("span", { class: "elbo" }, "ELBO"), html("span", {}, "nats, higher is better →"), end),
    html("div", { class: "bar" }, won, name),
    html("div", { class: "below", "aria-live": "polite" }, shares, question),
  );

  return ({ numbers, split, exact }) => {
    top.textContent = exact ? "log p(o)" : "bound on log p(o)";
    end.textContent = exact ? "log p(o)" : "importance-weighted bound";
    name.textContent = `${exact ? "gap =" : "part of"} KL(q ‖ true posterior)`;
    gap.textContent = exact ? "gap" : "gap, at least";
    atLeast.textContent = exact ? "" : "≥ ";
    for (const element of root.querySelectorAll("[data-number]")) {
      element.textContent = numbers[element.dataset.number] ?? "";
    }
    shares.hidden = split === null;
    question.hidden = name.hidden = split !== null;
    won.style.width = `${100 * (split ?? 0)}%`;
  };
});
