/** The part of a Jupyter widget's model that the views use. `State` lists its synced traits. */
export interface Model<State> {
  get<Name extends keyof State>(name: Name): State[Name];
  set<Name extends keyof State>(name: Name, value: State[Name]): void;
  save_changes(): void;
  send(content: unknown): void;
  on(event: string, listener: (...details: never[]) => void): void;
  off(event: string, listener: (...details: never[]) => void): void;
  widget_manager: { get_model(id: string): Promise<unknown> };
}

/** Listens to a model's event until `signal` aborts. */
export function listen<State>(
  model: Model<State>,
  event: string,
  listener: (...details: never[]) => void,
  signal: AbortSignal,
): void {
  model.on(event, listener);
  signal.addEventListener("abort", () => model.off(event, listener));
}

/** Sets traits and sends them to the kernel in one message. */
export function save<State>(model: Model<State>, changes: Partial<State>): void {
  for (const name of Object.keys(changes) as (keyof State)[]) {
    model.set(name, changes[name] as State[keyof State]);
  }
  model.save_changes();
}

/** The model behind a trait that holds another widget. */
export function resolve<Target>(
  model: Pick<Model<unknown>, "widget_manager">,
  reference: string,
): Promise<Target> {
  return model.widget_manager.get_model(reference.replace("IPY_MODEL_", "")) as Promise<Target>;
}

/** Python's `bytes` as a typed array. It is copied, since it need not be aligned in its message. */
export function unpack<Values>(Type: new (buffer: ArrayBuffer) => Values, bytes: DataView): Values {
  const { buffer, byteOffset, byteLength } = bytes;
  return new Type(buffer.slice(byteOffset, byteOffset + byteLength) as ArrayBuffer);
}
