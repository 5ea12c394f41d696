import { expect, test } from "vitest";
import { change, checked } from "../support/check.ts";
import { block } from "../support/project.ts";
import { writeFiles } from "../support/workspace.ts";

const since = (before, after) => checked(change(before, after), { base: "HEAD~1" });
const VPC = block("aws_vpc.main", 'cidr_block = "10.0.0.0/16"');
const subnet = (range) => block("aws_subnet.a", "vpc_id = aws_vpc.main.id", `cidr_block = "${range}"`);
const ROUTE = block("aws_route_table_association.a", "subnet_id = aws_subnet.a.id");

test("an addition leaves all else as it is", async () => {
  const before = VPC + subnet("10.0.1.0/24") + ROUTE;
  expect(await since(before, before + block("aws_eip.a"))).toMatchObject({
    passed: true,
    created: [{ address: "aws_eip.a" }],
    forecast: { withMoves: { add: 1, change: 0, destroy: 0 } },
  });
});

test("an edit still replaces the unchanged objects that read the edited one", async () => {
  const { replaced } = await since(VPC + subnet("10.0.1.0/24") + ROUTE, VPC + subnet("10.0.2.0/24") + ROUTE);
  expect(replaced.map(({ address }) => address).sort()).toEqual(["aws_route_table_association.a", "aws_subnet.a"]);
});

test("objects with the same arguments follow a shift of those that they refer to", async () => {
  const hosts = (...names) =>
    block("x_host.h", "count = 2", `name = ${JSON.stringify(names)}[count.index]`) +
    block("x_address.a", "count = 2", "host = x_host.h[count.index].id");
  const { moves } = await since(hosts("orders-host", "billing-host"), hosts("billing-host", "orders-host"));
  expect(moves.map(({ from, to }) => `${from} ${to}`).sort()).toEqual([
    "x_address.a[0] x_address.a[1]",
    "x_address.a[1] x_address.a[0]",
    "x_host.h[0] x_host.h[1]",
    "x_host.h[1] x_host.h[0]",
  ]);
});

test("a later run in one process sees an edit of the same length", async () => {
  const queue = (label) => block(`x_queue.${label}`, 'name = "orders-queue"');
  const dir = change(queue("a"), queue("a") + block("x_other.a"));
  expect((await checked(dir, { base: "HEAD~1" })).moves).toEqual([]);
  writeFiles(dir, { "main.tf": queue("b") + block("x_other.a") });
  expect((await checked(dir, { base: "HEAD~1" })).moves).toMatchObject([{ to: "x_queue.b" }]);
});
