/** The browser's side of widgets/steppers/code_stepper.py. */
import { defineView } from "../lib/view";
import { type CodeState, startCodeStepper } from "./code/stepper";

export default defineView<CodeState>((view) => startCodeStepper(view));
