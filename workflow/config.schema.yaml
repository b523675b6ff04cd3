# A setting that config.yaml lacks takes its `default`, or else null.
$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
properties:
  source:
    description: Give an address, a folder of station files, one file, or demo.
    type: string
    minLength: 1
  stations: &ids
    description: Give station ids, as a list or separated by commas.
    type: [array, string, "null"]
    items: { type: string }
  exclude: *ids
  focus:
    description: Give a station, a town, a position such as 53.80,-1.55, uk or a nation.
    type: [string, "null"]
  since:
    description: Give a year from 1600 to 2199.
    type: integer
    minimum: 1600
    maximum: 2199
    default: 1980
  until:
    description: Give a year, as 2024, or a month, as 2024-06.
    type: [integer, string, "null"]
    minimum: 1600
    maximum: 2199
    pattern: ^(1[6-9]|2[01])\d\d(-(0[1-9]|1[0-2]))?$
  harmonics:
    description: Give a whole number from 1 to 6.
    type: integer
    minimum: 1
    maximum: 6
    default: 2
  baseline:
    description: Give the first and last years, as 1991-2020.
    type: string
    pattern: ^(1[6-9]|2[01])\d\d ?[-–] ?(1[6-9]|2[01])\d\d$
    default: 1961-1990
  hot_day:
    description: Give a temperature from -50 to 60 °C.
    type: number
    minimum: -50
    maximum: 60
    default: 25
  reference:
    description: Give an address, a file, or none.
    type: [string, "null"]
  outdir:
    description: Give a folder whose name has no curly brackets.
    type: [string, "null"]
    pattern: ^[^{}]+$
