<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.ggtrail</groupId>
    <artifactId>ggtrail</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>testdata</artifactId>
  <description>The generated lab, and a simulated replication that knows the truth</description>

  <dependencies>
    <dependency>
      <groupId>io.ggtrail</groupId>
      <artifactId>trail-format</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
      <version>2.5.252</version>
    </dependency>
  </dependencies>
</project>
