/** The stepper of one call, for the widget and for the book's exercises. */
import "./code.css";
import { Stepper, type StepperContext, type StepperState } from "../../lib/stepper";

export interface CodeState extends StepperState<unknown> {
  step: number;
}

export function startCodeStepper(view: StepperContext<CodeState>, ...toolbar: Node[]): void {
  view.el.classList.add("ts-code-stepper");
  new Stepper<unknown, CodeState>(view, {
    toolbar,
    traits: ["step"],
    position: () => ["call", view.model.get("step")],
    moveTo: (step) => ({ step }),
  }).start();
}
