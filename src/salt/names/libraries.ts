/** By the first word of a module's name, the library on PyPI without which it does not load. */
const LIBRARIES = new Map(
  Object.entries({
    augeas: "python-augeas",
    boto: "boto",
    boto3: "boto3",
    docker: "docker",
    elasticsearch: "elasticsearch",
    etcd: "python-etcd",
    github: "PyGithub",
    gpg: "python-gnupg",
    influxdb: "influxdb",
    junos: "junos-eznc",
    kubernetes: "kubernetes",
    ldap: "python-ldap",
    ldap3: "python-ldap",
    lxd: "pylxd",
    mongodb: "pymongo",
    mssql: "pymssql",
    mysql: "PyMySQL",
    napalm: "napalm",
    redis: "redis",
    tls: "pyOpenSSL",
    virt: "libvirt-python",
    vsphere: "pyvmomi",
    x509: "M2Crypto",
  }),
);

export const libraryOf = (module: string): string | undefined => LIBRARIES.get(module.replace(/_.*/, ""));
